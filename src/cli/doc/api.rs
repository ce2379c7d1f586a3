//! The rule API's reference as a page of the site.

use maud::PreEscaped;
use pulldown_cmark::{Event, Options, Parser, Tag};

use super::site::Site;

impl Site<'_> {
    pub(super) fn api(&self) -> (String, String) {
        let markdown = bartizan_rules::reference();
        let events = Parser::new_ext(&markdown, Options::ENABLE_TABLES).into_offset_iter();
        // Its links expect the anchors that GitHub makes of headings.
        let events = events.map(|(event, span)| match event {
            Event::Start(Tag::Heading { level, classes, attrs, .. }) => {
                let title = markdown[span].trim_matches(['#', ' ', '\n']).to_lowercase();
                let id = title.replace(' ', "-").replace(['.', '`'], "");
                Event::Start(Tag::Heading { level, id: Some(id.into()), classes, attrs })
            }
            event => event,
        });
        let mut body = String::new();
        pulldown_cmark::html::push_html(&mut body, events);
        ("api.html".to_owned(), self.page("Rule API", PreEscaped(body)))
    }
}

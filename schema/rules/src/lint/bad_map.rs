//! A map can never be laid out. If allowed, it is refused when someone asks for it.

use super::{Context, Finding, Lint};
use crate::api::MapFault;

pub(super) const LINT: Lint = Lint::error("bad-map", run).searching(&["Feature"]);

fn run(cx: &Context<'_>, findings: &mut Vec<Finding>) {
    let faults = cx.rules.maps.iter().flat_map(|(_, map)| map.faults(cx.rules.roster()));
    findings.extend(faults.filter_map(|fault| report(cx, fault)));
}

fn report(cx: &Context<'_>, fault: MapFault) -> Option<Finding> {
    let part = cx.schema.part(cx.db.find(fault.feature.as_str())?);
    let line = cx.line(part, fault.member);
    // A string has no escapes, so unless it was put together it stands in its line as it is.
    let start = match part.named(cx.db, fault.member) {
        Some(bartizan_nyan::Value::Text(text)) => cx.db.text(line).rfind(&**text),
        _ => None,
    };
    let within = start.zip(fault.bytes).map(|(start, it)| start + it.start..start + it.end);
    Some(Finding::new(within.map_or(line, |bytes| line.part(bytes)), fault.message))
}

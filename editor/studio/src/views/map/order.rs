//! The choices that make a new stored map.

use bartizan_rules::{MapId, Rules};
use bartizan_sim::MAX_PLAYERS;
use egui::{DragValue, Grid, Ui};

use super::Draft;
use crate::edits::{Address, Datum, Edit, free_name};
use crate::views::theme;
use crate::views::yard::snake_case;
use crate::workspace::Workspace;

#[derive(Clone)]
pub(crate) struct Order {
    pub(crate) title: String,
    /// The full name of the map that it starts out as. With none, it is bare but for the towns.
    recipe: Option<String>,
    players: usize,
    side: u32,
    seed: u64,
}

impl Default for Order {
    fn default() -> Self {
        Self { title: String::new(), recipe: None, players: 2, side: 96, seed: 1 }
    }
}

impl Order {
    pub(crate) fn show(&mut self, ui: &mut Ui, rules: &Rules) {
        ui.horizontal_wrapped(|ui| {
            ui.selectable_value(&mut self.recipe, None, "Bare ground");
            for (id, map) in rules.maps.iter().filter(|(_, map)| map.chart().is_none()) {
                ui.selectable_value(
                    &mut self.recipe,
                    Some(rules.names().of(id).to_owned()),
                    &map.name,
                );
            }
        });
        Grid::new("order").show(ui, |ui| {
            for (name, figure) in [
                ("Starts", DragValue::new(&mut self.players).range(1..=MAX_PLAYERS).speed(0.05)),
                ("Tiles a side", DragValue::new(&mut self.side).range(16..=1024)),
                ("Seed", DragValue::new(&mut self.seed).range(0..=u32::MAX)),
            ] {
                ui.label(name);
                theme::named(ui.add(figure), name);
                ui.end_row();
            }
        });
    }

    /// Writes the map into the open pack, and gives its full name.
    pub(super) fn fulfil(&self, workspace: &mut Workspace) -> Result<String, String> {
        let rules = workspace.checked.rules.clone().ok_or("the rules have errors")?;
        let recipe = self.recipe.as_ref().and_then(|name| rules.find(name).ok());
        let teams = vec![None; self.players];
        let layout = bartizan_mapgen::generate(&rules, recipe, Some(self.side), &teams, self.seed);
        let layout = layout.map_err(|error| error.to_string())?;
        let path = |name: &str| format!("{}.nyan", snake_case(name));
        let short: String = self.title.chars().take(60).collect();
        let name = free_name(&short, |name| {
            let is_used = workspace.objects.api(name).is_some() || path(name) == "prelude.nyan";
            is_used || workspace.files().any(|(own, _)| own.eq_ignore_ascii_case(&path(name)))
        });
        let full_name = format!("{}.{}.{name}", workspace.name, snake_case(&name));
        workspace.type_into(&path(&name), &bartizan_mapgen::store(&rules, &layout, &name));
        workspace.check();
        let title = Edit::Set(Datum::text(self.title.trim()));
        workspace
            .edit(&Address::of(&full_name), "name", &title)
            .map_err(|error| error.to_string())?;
        if self.recipe.is_none() {
            let rules = workspace.checked.rules.clone().ok_or("the new map has errors")?;
            let draft = rules.find::<MapId>(&full_name).ok().and_then(|id| Draft::read(&rules, id));
            let (mut draft, ground) =
                draft.zip(rules.ground()).ok_or("the new map cannot be read")?;
            draft.flatten(ground);
            draft.write(workspace).map_err(|error| error.to_string())?;
        }
        Ok(full_name)
    }
}

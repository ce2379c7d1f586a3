//! Resolves parents and targets, and gives each object its order.

use rustc_hash::FxHashSet;

use super::{Linker, Options};
use crate::limits::{MAX_ANCESTORS, MAX_PATCH_CHAIN};
use crate::names::ScopeId;
use crate::order::Disorder;
use crate::source::Extent;
use crate::{Addition, Diagnostic, ObjectId};

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Waiting,
    Started,
    Done,
}

impl Linker<'_> {
    pub(super) fn link_ancestry(&mut self, options: &Options) {
        let database = &self.database;
        let root = options.root.as_ref().and_then(|name| database.find(name));
        database.objects().for_each(|object| self.resolve_header(object));

        // The root's own ancestors are ordered before it becomes anyone's parent.
        let mut progress = vec![Progress::Waiting; self.definitions.len()];
        if let Some(root) = root {
            self.order_from(root, &mut progress);
            for object in
                self.database.objects().filter(|id| progress[id.index()] == Progress::Done)
            {
                self.database.object_mut(object).above_root = true;
            }
            self.database.root = Some(root);
        }
        for object in self.database.objects() {
            self.order_from(object, &mut progress);
        }
        self.database.objects().for_each(|object| self.inherit_target(object));
        self.database.objects().for_each(|object| self.cut_patch_cycle(object));
        self.cut_long_chains();
    }

    /// Where the names in an object's header are looked up first.
    fn header_scope(&self, object: ObjectId) -> ScopeId {
        let scope = &self.database.names[self.database.object(object).scope];
        scope.parent.unwrap_or(ScopeId::ROOT)
    }

    fn resolve_header(&mut self, object: ObjectId) {
        let header = self.definitions[object.index()].header;
        let scope = self.header_scope(object);
        // The last name in a broken header may be only the start of what was meant.
        let broken = self.database.object(object).lost_ancestry;
        let mut lost = broken;
        let mut resolve = |name: Extent| {
            let found = if broken {
                let source = self.definitions[object.index()].source;
                self.database.resolve(source, scope, self.text(object, name))
            } else {
                self.resolve(object, scope, name)
            };
            lost |= found.is_none();
            found
        };
        let target = header.target.and_then(&mut resolve);
        let additions = header.additions.iter().filter_map(|new| {
            let (in_front, span) = (new.in_front, self.span(object, new.name));
            Some(Addition { parent: resolve(new.name)?, in_front, span })
        });
        let additions = additions.collect();

        let mut parents = Vec::with_capacity(header.parents.len());
        for (at, &name) in header.parents.iter().enumerate().take(MAX_ANCESTORS + 1) {
            match resolve(name) {
                Some(parent) if parents.contains(&parent) => self.report.add(|| {
                    let message = format!("`{}` is a parent twice", self.database.name(parent));
                    self.error("duplicate-parent", object, name, message)
                        .with_help("remove this one")
                }),
                Some(parent) if parent != self.database.builtin() => parents.push(parent),
                Some(_) if at + 1 < header.parents.len() => self.report.add(|| {
                    let message = "`Object` comes before a parent that descends from it";
                    self.error("no-order", object, name, message).with_help("remove it")
                }),
                _ => {}
            }
        }
        let object = self.database.object_mut(object);
        (object.parents, object.target, object.additions) = (parents, target, additions);
        object.lost_ancestry = lost;
    }

    /// Orders `start` and its ancestors, parents first, cutting any cycle.
    fn order_from(&mut self, start: ObjectId, progress: &mut [Progress]) {
        if progress[start.index()] == Progress::Done {
            return;
        }
        let mut path = vec![(start, 0)];
        while let Some((object, next)) = path.pop() {
            progress[object.index()] = Progress::Started;
            let Some(&parent) = self.database.parents(object).get(next) else {
                self.order(object);
                progress[object.index()] = Progress::Done;
                continue;
            };
            match progress[parent.index()] {
                Progress::Done => path.push((object, next + 1)),
                Progress::Waiting => path.extend([(object, next + 1), (parent, 0)]),
                Progress::Started => {
                    self.report.add(|| self.cycle(object, parent));
                    let cut = self.database.object_mut(object);
                    cut.parents.remove(next);
                    cut.lost_ancestry = true;
                    path.push((object, next));
                }
            }
        }
    }

    /// Where the header of `object` names `parent`.
    fn parent_name(&self, object: ObjectId, parent: ObjectId) -> Extent {
        let (definition, scope) = (&self.definitions[object.index()], self.header_scope(object));
        let meaning =
            |name| self.database.resolve(definition.source, scope, self.text(object, name));
        let mut names = definition.header.parents.iter().copied();
        names.find(|&name| meaning(name) == Some(parent)).unwrap_or(definition.header.name)
    }

    fn cycle(&self, object: ObjectId, parent: ObjectId) -> Diagnostic {
        let (name, at) = (self.database.name(object), self.parent_name(object, parent));
        if object == parent {
            let message = format!("`{name}` is its own parent");
            return self
                .error("inheritance-cycle", object, at, message)
                .with_any_help(self.hidden_namesake(object, at));
        }
        let message =
            format!("`{name}` inherits from itself through `{}`", self.database.name(parent));
        let place = self.database.place(self.database.span(parent));
        self.error("inheritance-cycle", object, at, message)
            .with_note(place, format!("this descends from `{name}`"))
    }

    /// Help for a header that names its own object, where it may have meant one that this hides.
    fn hidden_namesake(&self, object: ObjectId, name: Extent) -> Option<String> {
        let (source, scope) = (self.definitions[object.index()].source, self.header_scope(object));
        let mut meanings = self.database.names.meanings(source, scope, self.text(object, name));
        let other = self.shortest_name(source, scope, meanings.find(|&other| other != object)?)?;
        Some(format!("its name hides `{other}`: rename it, or write `{other}` here"))
    }

    fn order(&mut self, object: ObjectId) {
        let database = &self.database;
        let parents = database.effective_parents(object);
        let mut lost = parents.iter().any(|&parent| database.object(parent).lost_ancestry);
        let order = database.linearise(object).unwrap_or_else(|disorder| {
            if !lost {
                self.report.add(|| self.disorder(object, &disorder));
            }
            lost = true;
            // Any order will do, so long as the members that can be known are found.
            let mut seen = FxHashSet::default();
            let ancestors = parents.iter().flat_map(|&parent| database.order(parent));
            let distinct = ancestors.filter(|&&id| seen.insert(id)).take(MAX_ANCESTORS);
            [&object].into_iter().chain(distinct).copied().collect()
        });
        let object = self.database.object_mut(object);
        object.order = order;
        object.lost_ancestry |= lost;
    }

    fn disorder(&self, object: ObjectId, disorder: &Disorder) -> Diagnostic {
        let database = &self.database;
        let (at, message) =
            (database.span(object).extent, database.explain_disorder(object, disorder));
        if matches!(disorder, Disorder::TooManyAncestors) {
            return self.error("inheritance-too-deep", object, at, message);
        }
        let parents = database.parents(object);
        let help = parents.iter().enumerate().find_map(|(at, &early)| {
            let heir = parents[at + 1..].iter().find(|&&late| database.descends(late, early))?;
            let [early, heir] = [early, *heir].map(|id| database.name(id));
            Some(format!(
                "`{heir}` already descends from `{early}`: remove `{early}`, or put it later"
            ))
        });
        self.error("no-order", object, at, message).with_any_help(help)
    }

    fn inherit_target(&mut self, object: ObjectId) {
        let database = &self.database;
        let header = self.definitions[object.index()].header;
        let names_target = |id: &&ObjectId| self.definitions[id.index()].header.target.is_some();
        let patch = database.order(object)[1..].iter().rfind(names_target);
        let is_whole = !database.object(object).lost_ancestry;
        match (header.target, patch, header.additions.first()) {
            (Some(target), Some(&patch), _) => self.report.add(|| {
                let patch = database.name(patch);
                let message = format!("an heir of the patch `{patch}` shares its target");
                self.error("inherited-target", object, target, message)
                    .with_help("remove the `<...>`")
            }),
            (None, Some(&patch), _) => {
                self.database.object_mut(object).target = database.target(patch);
            }
            (None, None, Some(new)) if is_whole => self.report.add(|| {
                self.error("not-a-patch", object, new.name, "only a patch can add parents")
                    .with_help("name a target, or move this parent into the parentheses")
            }),
            _ => {}
        }
    }

    fn cut_patch_cycle(&mut self, patch: ObjectId) {
        let targets = self.database.chain(patch).skip(1);
        if targets.take(MAX_PATCH_CHAIN).all(|id| id != patch) {
            return;
        }
        self.report.add(|| {
            let (name, at) = (self.database.name(patch), self.target_name(patch));
            self.error("patch-cycle", patch, at, format!("`{name}` patches itself"))
                .with_any_help(self.hidden_namesake(patch, at))
        });
        self.cut_target(patch);
    }

    /// After this every row of targets ends, and so can be walked.
    fn cut_long_chains(&mut self) {
        let database = &self.database;
        let exceeds = |patch: ObjectId, length| database.chain(patch).nth(length + 1).is_some();
        let too_long: Vec<ObjectId> =
            database.objects().filter(|&id| exceeds(id, MAX_PATCH_CHAIN)).collect();
        // The patch to blame is the one that first passes the limit. A long loop has none.
        let culprit = too_long.iter().min_by_key(|&&id| exceeds(id, MAX_PATCH_CHAIN + 1));
        if let Some(&patch) = culprit {
            let message =
                format!("more than {MAX_PATCH_CHAIN} patches in a row each patch the next");
            self.report.add(|| {
                self.error("patch-chain-too-long", patch, self.target_name(patch), message)
            });
        }
        too_long.into_iter().for_each(|patch| self.cut_target(patch));
    }

    /// Where the header of `patch` names its target, or its own name if it inherits one.
    fn target_name(&self, patch: ObjectId) -> Extent {
        let header = self.definitions[patch.index()].header;
        header.target.unwrap_or(header.name)
    }

    fn cut_target(&mut self, patch: ObjectId) {
        let patch = self.database.object_mut(patch);
        (patch.target, patch.lost_ancestry) = (None, true);
    }
}

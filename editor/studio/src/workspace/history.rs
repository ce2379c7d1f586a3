//! Undo and redo, as changes to text.

/// The most steps that are remembered.
const STEPS: usize = 1000;

/// At a byte of a file, `old` gives way to `new`.
#[derive(Clone)]
pub(super) struct Splice {
    pub(super) path: String,
    pub(super) at: usize,
    pub(super) old: String,
    pub(super) new: String,
}

impl Splice {
    /// Leaves out what the two texts begin and end with alike.
    pub(super) fn between(path: &str, at: usize, old: &str, new: &str) -> Self {
        fn shared(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
            a.zip(b).take_while(|(a, b)| a == b).map(|(same, _)| same.len_utf8()).sum()
        }
        let head = shared(old.chars(), new.chars());
        let (old, new) = (&old[head..], &new[head..]);
        let tail = shared(old.chars().rev(), new.chars().rev());
        let [old, new] = [old, new].map(|text| text[..text.len() - tail].to_owned());
        Self { path: path.to_owned(), at: at + head, old, new }
    }

    pub(super) fn reversed(self) -> Self {
        Self { old: self.new, new: self.old, ..self }
    }
}

type Step = Vec<Splice>;

#[derive(Default)]
pub(super) struct History {
    /// The step under way.
    pub(super) open: Step,
    done: Vec<Step>,
    undone: Vec<Step>,
}

impl History {
    pub(super) fn close(&mut self) {
        let step = std::mem::take(&mut self.open);
        if step.iter().any(|splice| splice.old != splice.new) {
            self.undone.clear();
            self.done.push(step);
            self.done.drain(..self.done.len().saturating_sub(STEPS));
        }
    }

    pub(super) fn last(&self) -> Option<&Splice> {
        self.done.last()?.last()
    }

    pub(super) fn can_undo(&self) -> bool {
        !self.done.is_empty() || !self.open.is_empty()
    }

    pub(super) fn can_redo(&self) -> bool {
        !self.undone.is_empty() && self.open.is_empty()
    }

    /// What must be applied to undo the last step.
    pub(super) fn undo(&mut self) -> Step {
        self.close();
        Self::hand_over(&mut self.done, &mut self.undone)
    }

    pub(super) fn redo(&mut self) -> Step {
        self.close();
        Self::hand_over(&mut self.undone, &mut self.done)
    }

    fn hand_over(from: &mut Vec<Step>, to: &mut Vec<Step>) -> Step {
        let Some(step) = from.pop() else { return Step::new() };
        let opposite: Step = step.into_iter().rev().map(Splice::reversed).collect();
        to.push(opposite.clone());
        opposite
    }

    /// Drops the steps that no longer fit a file which has changed outside, and all beyond them.
    pub(super) fn forget(&mut self, path: &str) {
        self.close();
        for steps in [&mut self.done, &mut self.undone] {
            let last = steps.iter().rposition(|step| step.iter().any(|splice| splice.path == path));
            steps.drain(..last.map_or(0, |last| last + 1));
        }
    }
}

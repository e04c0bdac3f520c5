//! Branch and reduce that can pause, for any problem that seeks the greatest value.
//!
//! A problem is the best of its branches, and a reduced branch is the sum of its components.
//! Each is asked only for a value above a floor, below which it could not help its parent.

use crate::VertexSet;
use crate::search::{Budget, SearchError};

/// The stack may hold this many vertices and list entries, beside a few copies of the root.
const SPARE_SIZE: usize = 1 << 23;

/// A solution, in the numbering of its own problem.
#[derive(Clone, Debug)]
pub struct Found {
    pub value: i128,
    pub set: Vec<usize>,
}

/// A connected problem. Its vertex `i` stands for `names()[i]` of the problem that it came from.
pub trait Problem: Sized + Send {
    /// What turns solutions of the components into one of the whole.
    type Lift: Send;

    fn names(&self) -> &[usize];
    /// Its vertices and list entries.
    fn size(&self) -> usize;
    /// No solution has a greater value.
    fn bound(&self) -> i128;
    /// Goes on with the search for a value above `floor`. After an error it can be called again.
    fn next(&mut self, floor: i128, budget: &mut Budget) -> Result<Step<Self>, SearchError>;
    fn lift(lift: &Self::Lift, set: &mut VertexSet);
    /// Some solution, in about linear time.
    fn greedy(&self) -> Found;
    /// Spends about `steps` on a better solution and a better bound.
    fn improve(&mut self, best: &mut Found, steps: u64, seed: u64, budget: &Budget);
}

pub enum Step<P: Problem> {
    Branch(Reduced<P>),
    Found(Found),
    Exhausted,
}

/// What reductions made of a problem.
pub struct Reduced<P: Problem> {
    /// The value of what is decided.
    pub value: i128,
    pub set: VertexSet,
    pub lift: P::Lift,
    /// The components that are open. The last is solved first.
    pub parts: Vec<P>,
}

impl<P: Problem> Reduced<P> {
    pub fn add(&mut self, part: &P, found: &Found) {
        self.value += found.value;
        self.set.extend(found.set.iter().map(|&v| part.names()[v]));
    }

    fn bound(&self) -> i128 {
        self.value + self.parts.iter().map(P::bound).sum::<i128>()
    }
}

struct Frame<P: Problem> {
    problem: P,
    floor: i128,
    /// Its value is the floor.
    best: Option<Found>,
    branch: Option<Reduced<P>>,
}

impl<P: Problem> Frame<P> {
    fn offer(&mut self, found: Found) {
        if found.value > self.floor {
            self.floor = found.value;
            self.best = Some(found);
        }
    }
}

pub struct Tree<P: Problem> {
    stack: Vec<Frame<P>>,
    room: usize,
}

impl<P: Problem> Tree<P> {
    pub fn new(problem: P) -> Self {
        let (best, room) = (problem.greedy(), SPARE_SIZE + 3 * problem.size());
        let root = Frame { problem, floor: best.value, best: Some(best), branch: None };
        Self { stack: vec![root], room }
    }

    pub fn root(&self) -> (&P, &Found) {
        let root = &self.stack[0];
        (&root.problem, root.best.as_ref().expect("the root starts with a solution"))
    }

    /// Lets the root improve itself, and raises the floors to match.
    pub fn improve(&mut self, steps: u64, seed: u64, budget: &Budget) {
        let mut best = self.root().1.clone();
        self.stack[0].problem.improve(&mut best, steps, seed, budget);
        self.stack[0].offer(best);
        if self.stack[0].problem.bound() <= self.stack[0].floor {
            self.stack.truncate(1);
        }
        for depth in 1..self.stack.len() {
            let parent = &self.stack[depth - 1];
            let floor = parent.floor - parent.branch.as_ref().map_or(0, Reduced::bound);
            let frame = &mut self.stack[depth];
            if floor > frame.floor {
                (frame.floor, frame.best) = (floor, None);
            }
        }
    }

    /// Searches on, and tells whether the root's solution is proved. If not, memory is short.
    pub fn run(&mut self, budget: &mut Budget) -> Result<bool, SearchError> {
        loop {
            let depth = self.stack.len() - 1;
            let frame = &mut self.stack[depth];
            if frame.problem.bound() > frame.floor {
                if let Some(mut branch) = frame.branch.take_if(|it| it.parts.is_empty()) {
                    P::lift(&branch.lift, &mut branch.set);
                    frame.offer(Found { value: branch.value, set: branch.set.iter().collect() });
                    continue;
                }
                if let Some(branch) = &mut frame.branch {
                    let size = branch.parts.last().map_or(0, P::size);
                    let Some(room) = self.room.checked_sub(size) else { return Ok(false) };
                    self.room = room;
                    let problem = branch.parts.pop().expect("a part is left");
                    let floor = frame.floor - branch.bound();
                    self.stack.push(Frame { problem, floor, best: None, branch: None });
                    continue;
                }
                match frame.problem.next(frame.floor, budget)? {
                    Step::Branch(branch) => {
                        frame.branch = Some(branch).filter(|it| it.bound() > frame.floor);
                        continue;
                    }
                    Step::Found(found) => {
                        frame.offer(found);
                        continue;
                    }
                    Step::Exhausted => {}
                }
            }
            if depth == 0 {
                return Ok(true);
            }
            let done = self.stack.pop().expect("the stack is not empty");
            self.room += done.problem.size();
            match (done.best, &mut self.stack[depth - 1].branch) {
                (Some(found), Some(branch)) => branch.add(&done.problem, &found),
                (_, branch) => *branch = None,
            }
        }
    }
}

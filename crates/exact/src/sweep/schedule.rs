//! Cuts a chain of operations into stages, and chooses the buckets for each.
//!
//! A stage is the operations between two regroupings. It has one or more segments: a branch, or a
//! run of decisions.

use std::ops::Range;

use rand::RngExt;
use vsets_graph_core::random;

use super::keys;
use super::layer::{Bucket, Grouping, MAX_BUCKET_BITS};
use super::program::{Masks, Op, Program};

const SAMPLE_SIZE: usize = 256;
const MAX_STAGE_OPS: usize = 24;

/// A shorter run does not repay sorting the states into rows.
const MIN_ROW_OPS: usize = 4;
/// A run ends before its rows get too long for the cache: by the bits that it touches, or by the
/// vertices that nothing blocks, each of which doubles them.
const MAX_ROW_BITS: u32 = 24;
const MAX_ROW_DOUBLINGS: usize = 4;
const MIN_STATES_FOR_ROWS: usize = 500;
const MIN_STATES_PER_PATTERN: f64 = 20.0;

/// Operations that the buckets go through without meeting.
pub(super) struct Segment {
    /// What must be done to the buckets first.
    pub grouping: Option<Grouping>,
    pub ops: Range<usize>,
    /// The bits that the decisions touch, if they are few enough to go by rows.
    pub touched: Option<u64>,
}

pub(super) struct Schedule<'a> {
    program: &'a Program,
    pub remaining: Range<usize>,
    /// A side branch may start with one key in several buckets. The first segment merges them.
    keys_are_distinct: bool,
    stage_end: usize,
    states_at_last_stage: usize,
}

impl<'a> Schedule<'a> {
    pub fn new(program: &'a Program, chain: Range<usize>) -> Self {
        Self {
            program,
            stage_end: chain.start,
            remaining: chain,
            keys_are_distinct: false,
            states_at_last_stage: 0,
        }
    }

    /// The next segment, for buckets that should hold about `bucket_size` states.
    pub fn next<T>(&mut self, layer: &[Bucket<'_, T>], bucket_size: usize) -> Segment {
        let (program, start) = (self.program, self.remaining.start);
        let states = layer.iter().map(|bucket| bucket.keys.len() / program.words).sum::<usize>();
        let (mut grouping, mut touched) = (None, None);
        if let Some((end, bits)) = self.run_for_rows(layer, states) {
            (self.stage_end, self.states_at_last_stage, touched) = (end, states, Some(bits));
            // Rows need no large tables, which leaves room for more states.
            grouping = Grouping::new(vec![!bits], states / (2 * bucket_size), layer.len());
        } else if start >= self.stage_end {
            grouping = self.begin_stage(layer, states, bucket_size);
        }
        self.keys_are_distinct = true;
        self.remaining.start = match program.ops[start] {
            Op::Branch { end } => end,
            Op::Decide(_) => start + self.decisions(self.stage_end).count(),
        };
        Segment { grouping, ops: start..self.remaining.start, touched }
    }

    /// The next decisions, up to a branch or `end`.
    fn decisions(&self, end: usize) -> impl Iterator<Item = usize> {
        (self.remaining.start..end).take_while(|&op| matches!(self.program.ops[op], Op::Decide(_)))
    }

    /// The end of the longest run whose bits take few enough values for rows, and those bits.
    fn run_for_rows<T>(&self, layer: &[Bucket<'_, T>], states: usize) -> Option<(usize, u64)> {
        // Keys of more words seldom have rows that are alike.
        if !self.keys_are_distinct || self.program.words > 1 || states < MIN_STATES_FOR_ROWS {
            return None;
        }
        let sample = sample(layer, 1);
        // More patterns allow longer runs, and leave fewer rows to share each recipe.
        let max_patterns =
            (states as f64 / MIN_STATES_PER_PATTERN).min(4.0 * (states as f64).sqrt());
        let (mut end, mut touched, mut doublings) = (self.remaining.start, 0, 0);
        for op in self.decisions(self.remaining.end).take(MAX_STAGE_OPS) {
            let masks = self.program.masks(op);
            let wider = touched | masks.tested(0) | masks.changed(0);
            doublings += usize::from(masks.tested(0) == 0);
            if doublings > MAX_ROW_DOUBLINGS
                || wider.count_ones() > MAX_ROW_BITS
                || wider != touched && pattern_count(&sample, wider) > max_patterns
            {
                break;
            }
            (end, touched) = (op + 1, wider);
        }
        (end - self.remaining.start >= MIN_ROW_OPS).then_some((end, touched))
    }

    fn begin_stage<T>(
        &mut self,
        layer: &[Bucket<'_, T>],
        states: usize,
        bucket_size: usize,
    ) -> Option<Grouping> {
        let (program, words, end) = (self.program, self.program.words, self.remaining.end);
        let growing = states > 2 * std::mem::replace(&mut self.states_at_last_stage, states);
        let chain = program.chain(self.remaining.clone());
        let mut mask = vec![u64::MAX; words];
        let buckets = states / bucket_size;
        if buckets < 2 {
            self.stage_end = chain.take(3).last().map_or(end, |op| program.after(op));
            return Grouping::new(mask, 1, layer.len());
        }

        // The stage goes on while the bits that it leaves alone still tell the keys apart.
        let sample = keys::distinct(&sample(layer, words), words).0;
        let pairs = (sample.len() / words).pow(2) / 2;
        let max_collisions = pairs >> (buckets.ilog2() - 1).clamp(2, 9);
        for op in chain.take(if growing { 4 } else { MAX_STAGE_OPS }) {
            let masks = program.masks(op);
            let masks = match program.ops[op] {
                Op::Decide(_) => masks,
                Op::Branch { .. } => Masks { drop: masks.drop, ..Masks::default() },
            };
            let narrower: Vec<_> =
                (0..words).map(|word| mask[word] & !masks.changed(word)).collect();
            if op > self.remaining.start && collisions(&sample, words, &narrower) > max_collisions {
                break;
            }
            (mask, self.stage_end) = (narrower, program.after(op));
        }
        Grouping::new(mask, buckets, layer.len())
    }
}

/// Some keys of the layer. Keys come in regular patterns, so equal steps would be biased.
fn sample<T>(layer: &[Bucket<'_, T>], words: usize) -> Vec<u64> {
    let mut random = random::stream(0, &[]);
    let lists: Vec<_> = layer.iter().map(|it| &it.keys).filter(|keys| !keys.is_empty()).collect();
    let any_key = |_| {
        let keys = lists[random.random_range(0..lists.len())];
        &keys[random.random_range(0..keys.len() / words) * words..][..words]
    };
    (0..SAMPLE_SIZE).flat_map(any_key).copied().collect()
}

/// About the number of values that the sampled keys take under `mask`, by Chao's estimator.
fn pattern_count(sample: &[u64], mask: u64) -> f64 {
    let (distinct, indices) = keys::project(sample, 1, &[mask], true);
    let mut counts = vec![0; distinct.len()];
    indices.into_iter().for_each(|index| counts[index as usize] += 1);
    let seen = |times| counts.iter().filter(|&&count| count == times).count() as f64;
    distinct.len() as f64 + seen(1) * (seen(1) - 1.0) / (2.0 * seen(2) + 2.0)
}

/// About the number of pairs of keys that agree under `mask`.
fn collisions(sample: &[u64], words: usize, mask: &[u64]) -> usize {
    let mut counts = [0u16; 1 << MAX_BUCKET_BITS];
    let earlier = |number: u16| {
        counts[usize::from(number)] += 1;
        usize::from(counts[usize::from(number)]) - 1
    };
    keys::spread(sample, words, mask, MAX_BUCKET_BITS).into_iter().map(earlier).sum()
}

//! Takes states through a run of decisions that touches only a few bits of their keys.
//!
//! The states that agree on all other bits form a row, which never meets another. On lattices and
//! sparse graphs most rows have the same patterns in the touched bits, so one [`Recipe`] serves
//! thousands of them, and a key is looked up once for the whole run and not at every decision.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::layer::Bucket;
use super::recipe::{self, Recipe};
use super::schedule::Segment;
use super::{Sweep, cost, keys};
use crate::algebra::{Semiring, Weight};
use crate::meter::{self, Halt, Lease, Meter};

/// Working out a recipe costs as much as taking this many rows one decision at a time.
const ROWS_PER_RECIPE: usize = 3;
/// Its fixed cost is that of this many more states in its row.
const STATES_PER_RECIPE: usize = 30;

/// The length of a row and a hash of its patterns. It only proposes a recipe, which is checked.
type Kind = (usize, u64);

impl<'a, R: Semiring> Sweep<'a, R> {
    /// Maps each bucket through `job`, with its rows if the decisions of `segment` can go by rows.
    pub(super) fn map_by_rows<T: Send + Sync, U: Send>(
        &self,
        segment: &Segment,
        layer: Vec<Bucket<'a, T>>,
        job: impl Fn(Bucket<'a, T>, Option<Arranged<'a>>) -> Result<U, Halt> + Sync,
    ) -> Result<Vec<U>, Halt> {
        if let Some(touched) = segment.touched {
            let sort = |bucket: &Bucket<'a, T>| Rows::new(&bucket.keys, touched, self.meter);
            let rows = meter::map_all(layer.iter().collect(), R::THREADED, sort)?;
            let keys = layer.iter().map(|bucket| &bucket.keys[..]);
            if let Some(recipes) = Recipes::new(keys.zip(&rows), segment.ops.clone(), self)? {
                let buckets = layer.into_iter().zip(rows).collect();
                return meter::map_all(buckets, R::THREADED, |(bucket, rows): (_, Rows<'a>)| {
                    let rows = rows.arrange(&bucket.keys, &recipes);
                    job(bucket, rows)
                });
            }
        }
        meter::map_all(layer, R::THREADED, |bucket| job(bucket, None))
    }
}

/// The rows of one bucket.
pub(super) struct Rows<'a> {
    touched: u64,
    /// The bits of each row that the run leaves alone.
    bases: Vec<u64>,
    kinds: Vec<Kind>,
    /// The row of each state.
    row_of: Vec<u32>,
    lease: Lease<'a>,
}

impl<'a> Rows<'a> {
    /// Sorts distinct keys of one word into rows.
    pub fn new(keys: &[u64], touched: u64, meter: &'a Meter<'a>) -> Result<Self, Halt> {
        meter.control.check()?;
        let (bases, row_of) = keys::project(keys, 1, &[touched], false);
        let mut kinds: Vec<Kind> = vec![(0, 0); bases.len()];
        for (key, &row) in keys.iter().zip(&row_of) {
            let (length, hash) = &mut kinds[row as usize];
            (*length, *hash) = (*length + 1, hash.wrapping_add(scramble(key & touched)));
        }
        let mut lease = meter.lease();
        lease
            .resize(size_of_val(&row_of[..]) + size_of_val(&bases[..]) + size_of_val(&kinds[..]))?;
        Ok(Self { touched, bases, kinds, row_of, lease })
    }

    fn patterns(&self, row: usize, keys: &[u64]) -> Vec<u64> {
        let members = keys.iter().zip(&self.row_of).filter(|&(_, &other)| other as usize == row);
        members.map(|(key, _)| key & self.touched).collect()
    }

    /// The states laid out for their recipes, unless two unlike rows happen to be of one kind.
    pub fn arrange(self, keys: &[u64], recipes: &Arc<Recipes<'a>>) -> Option<Arranged<'a>> {
        let mut end = 0;
        let place = |kind: &Kind| {
            end += kind.0;
            (recipes.index_of[kind], end - kind.0)
        };
        let places: Vec<_> = self.kinds.iter().map(place).collect();
        let mut order = vec![0; keys.len()];
        for ((key, row), index) in keys.iter().zip(self.row_of).zip(0..) {
            let (recipe, start) = places[row as usize];
            order[start + recipes.all[recipe].input_slot(key & self.touched)?] = index;
        }
        let rows = self.bases.into_iter().zip(places).map(|(base, (recipe, _))| (base, recipe));
        Some(Arranged { rows: rows.collect(), order, recipes: recipes.clone(), _lease: self.lease })
    }
}

/// Unlike a plain product, this keeps the sums of different sets of patterns apart.
#[inline]
fn scramble(pattern: u64) -> u64 {
    let [left, right] = [0x2d35_8dcc_aa6c_78a5, 0x8bb8_4b93_962e_acc9].map(|salt| pattern ^ salt);
    let product = u128::from(left) * u128::from(right);
    product as u64 ^ (product >> 64) as u64
}

/// A recipe for each kind of row in a layer.
pub(super) struct Recipes<'a> {
    all: Vec<Recipe>,
    index_of: FxHashMap<Kind, usize>,
    _leases: Vec<Lease<'a>>,
}

impl<'a> Recipes<'a> {
    /// The recipes of the decisions `ops`, unless the rows are too unlike or memory is short.
    pub fn new<'k, R: Semiring>(
        buckets: impl Iterator<Item = (&'k [u64], &'k Rows<'k>)>,
        ops: Range<usize>,
        &Sweep { program, meter, .. }: &Sweep<'a, R>,
    ) -> Result<Option<Arc<Self>>, Halt> {
        let (mut examples, mut states) = (FxHashMap::default(), 0);
        for (keys, rows) in buckets {
            states += keys.len();
            for (row, &kind) in rows.kinds.iter().enumerate() {
                examples.entry(kind).or_insert((keys, rows, row));
            }
        }
        let lengths: usize = examples.keys().map(|(length, _)| length + STATES_PER_RECIPE).sum();
        // Recipes must not crowd out the states, as slicing costs far more than they save.
        let bytes = recipe::BYTES_PER_ENTRY * lengths * ops.len();
        if ROWS_PER_RECIPE * lengths > states || bytes > meter.memory_limit / 8 {
            return Ok(None);
        }
        let work_out = |(keys, rows, row): (_, &Rows<'_>, _)| {
            let (recipe, mut lease) =
                (Recipe::new(program, ops.clone(), rows.patterns(row, keys)), meter.lease());
            meter.spend::<R>(cost::of_recipe(ops.len(), recipe.moves))?;
            lease.resize(recipe.bytes())?;
            Ok((recipe, lease))
        };
        let (index_of, examples) = (examples.into_iter().enumerate())
            .map(|(index, (kind, example))| ((kind, index), example))
            .unzip();
        let (all, _leases) = meter::map_all(examples, R::THREADED, work_out)?.into_iter().unzip();
        Ok(Some(Arc::new(Self { all, index_of, _leases })))
    }
}

/// The states of one bucket, ready for their recipes.
pub(super) struct Arranged<'a> {
    /// The untouched bits of each row, and the index of its recipe.
    rows: Vec<(u64, usize)>,
    /// The index of each state, by row and then by slot.
    order: Vec<u32>,
    recipes: Arc<Recipes<'a>>,
    _lease: Lease<'a>,
}

impl Arranged<'_> {
    /// The recipe of each row, and the indices of its states in the order of their slots.
    pub fn rows(&self) -> impl Iterator<Item = (&Recipe, &[u32])> {
        let mut order = &self.order[..];
        self.rows.iter().map(move |&(_, recipe)| {
            let (recipe, row) = (&self.recipes.all[recipe], order);
            order = &row[recipe.input_count()..];
            (recipe, &row[..recipe.input_count()])
        })
    }

    /// The number of states after the run.
    pub fn states(&self) -> usize {
        self.rows().map(|(recipe, _)| recipe.outputs.len()).sum()
    }

    /// The additions and copies that the run takes.
    pub fn moves(&self) -> usize {
        self.rows().map(|(recipe, _)| recipe.moves).sum()
    }

    /// The keys after the run.
    pub fn keys(&self) -> Vec<u64> {
        let mut keys = Vec::with_capacity(self.states());
        for &(base, recipe) in &self.rows {
            keys.extend(self.recipes.all[recipe].outputs.iter().map(|pattern| base | pattern));
        }
        keys
    }

    /// The values after the run, given those before it.
    pub fn push<R: Semiring>(&self, mut values: Vec<R>, weights: &[Weight<R>]) -> Vec<R> {
        let (mut slots, mut results) = (Vec::new(), Vec::with_capacity(self.states()));
        for (recipe, row) in self.rows() {
            let inputs = row.iter().map(|&index| recipe::take(&mut values, index));
            recipe.run(inputs, weights, &mut slots, &mut results, |_| {});
        }
        results
    }

    /// The ways to finish from each state before the run, given those after it.
    pub fn pull<R: Semiring>(&self, values: Vec<R>, weights: &[Weight<R>]) -> Vec<R> {
        let (mut slots, mut results) = (Vec::new(), vec![R::zero(); self.order.len()]);
        let mut values = values.into_iter();
        for (recipe, row) in self.rows() {
            let outputs = values.by_ref().take(recipe.outputs.len());
            let inputs = recipe.run_back(outputs, weights, &mut slots, |_| {});
            for (&index, slot) in row.iter().zip(0..) {
                results[index as usize] = recipe::take(inputs, slot);
            }
        }
        results
    }
}

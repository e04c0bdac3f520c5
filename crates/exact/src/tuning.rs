//! Every value that affects a plan, with its reason. Work is in [ticks](crate::meter).
//!
//! Shards agree on their split only if they share these values.

// The budget.

/// Work that has begun may overrun the budget by this factor, as predictions are rough.
pub const OVERRUN: f64 = 2.0;
/// Multiplying up a number of this length takes a few seconds.
pub const MAX_BUDGETED_BITS: u64 = 3_000_000;
/// Tables get this part of the memory limit. The rest is for their copies and for the allocator.
pub const TABLE_SHARE: f64 = 0.4;
/// What a model, its reductions and its plan take, for each variable and each fourth edge.
pub const BYTES_PER_ELEMENT: usize = 100;
/// With less, even small parts would be sliced.
pub const MIN_TABLE_BYTES: usize = 1 << 20;
/// Quicker work is not worth waking another thread for.
pub const MIN_THREADED_TICKS: f64 = 1e6;

// The driver.

/// Smaller rules are counted sooner than they are reduced and planned.
pub const MAX_UNPLANNED_NODES: usize = 12;
/// The same holds up to this size if all weights are alike.
pub const MAX_TINY_NODES: usize = 32;
/// With groups, that is tried for this long.
pub const TINY_TICKS: f64 = 1e5;
/// A larger part is always renumbered breadth first, which keeps neighbours close in memory.
pub const MAX_CACHED_NODES: usize = 1 << 14;
/// No variable absorbs more than this many others one by one in exact arithmetic. Folding a long
/// path so would take quadratic time; the sweep multiplies such pieces in long strides.
pub const MAX_EXACT_MASS: u32 = 2048;
/// Past that mass, a variable still takes the leaves with fewer levels of folds, in one product.
pub const MAX_BUSHY_HEIGHT: u16 = 64;
/// Cases are quick, so a thread takes many at a time.
pub const CASES_PER_BATCH: usize = 64;
/// Past this, listing the sets of one size is hopeless and the polynomial is the only chance.
pub const MAX_ENUMERATION_TICKS: f64 = 1e16;
/// What a search for the sets of one size spends on each link of a variable that it decides.
pub const SEARCH_TICKS_PER_LINK: f64 = 10.0;
/// This many sizes from an extreme one are counted without the polynomial of the others.
pub const MAX_LEADING_SIZES: usize = 32;
/// With fewer items the polynomial is short, and costs little more than its ends.
pub const MIN_EXTREME_ITEMS: usize = 300;
/// A polynomial that is quicker than this is not worth avoiding.
pub const QUICK_POLYNOMIAL_TICKS: f64 = 1e8;

// Slices.

/// A plan this far over the memory is still tried: a high prediction should not cost a slicing.
pub const MEMORY_OPTIMISM: f64 = 2.0;
/// Slicing multiplies the work by about this power of the factor by which the memory falls short.
pub const SLICING_EXPONENT: f64 = 0.4;
/// A count that needs slicing more often than this will not fit any budget.
pub const MAX_BUDGETED_DEPTH: usize = 12;
/// Nor would one that goes this deep ever end. The limit protects the stack.
pub const MAX_DEPTH: usize = 500;
/// Forced slicing goes this deep, so that slices of slices are tried too.
pub const FORCED_SLICE_DEPTH: usize = 3;
/// The costs of the slices without and with a pivot, as shares of the whole, on random graphs.
pub const SLICE_SHARES: [f64; 2] = [0.65, 0.4];
/// Quicker components are not split between runs.
pub const MIN_SHARED_TICKS: f64 = 2e6;
/// Slices of branching cost nothing extra, and many of them even out bad guesses at their work.
pub const BRANCHING_SLICES_PER_SHARE: usize = 48;
/// Those of rules with groups are each planned again, so there are fewer.
pub const SLICES_PER_SHARE: usize = 8;

// The search for a plan.

/// The share of a plan's predicted work that may go into looking for a better one.
pub const SEARCH_SHARE: f64 = 0.15;
/// The most ticks of search, whatever the plan costs.
pub const MAX_SEARCH: f64 = 2e10;
/// The search on a part that must be counted, and for which no plan has a finite cost.
pub const HOPELESS_SEARCH: f64 = 2e8;
/// Search seldom gains more than this factor after its first rounds.
pub const MAX_GAIN: f64 = 300.0;
/// The share of the budget that may go into bringing a plan within it.
pub const RESCUE_SHARE: f64 = 0.02;
/// A flat sweep has no bottleneck to widen, so the search winds down once it has taken this many
/// times as long as its last real gain.
pub const STAGNATION: f64 = 2.0;
/// It then keeps this share of its allowance.
pub const STAGNANT_SHARE: f64 = 0.2;
/// A plan is a real gain if it costs at most this share of the best so far.
pub const REAL_GAIN: f64 = 0.8;
/// No search for a tree costs less, for each node.
pub const MIN_SEARCH_PER_NODE: f64 = 4000.0;
/// What a round takes on a narrow graph, for each node.
pub const ROUND_PER_NODE: f64 = 2000.0;
/// A round that is allowed less, for each node, gives up before it has a tree.
pub const MIN_ROUND_PER_NODE: f64 = 700.0;
/// An attempt is charged this much for each node, or ones that give up could go on for ever.
pub const MIN_ATTEMPT_PER_NODE: f64 = 100.0;
/// After these rounds every kind of order has had a try.
pub const FIRST_ROUNDS: u64 = 3;
/// Each of those may take this long on a small graph, beyond what its nodes earn it.
pub const FIRST_ROUND_TICKS: f64 = 2e7;
/// A round that has begun may take this share of the best plan, or of the search before it.
pub const ROUND_SHARE: f64 = 0.3;
/// Trees with this many states for each tick of branching will not catch up with it.
pub const STATES_PER_BRANCHING_TICK: f64 = 0.5;
/// A kind of order that is this much worse than the other gets no more tries.
pub const GIVE_UP: f64 = 30.0;
/// A beam may take these shares of the search so far and of its round, so it widens step by step.
pub const BEAM_SHARES: [f64; 2] = [0.2, 0.4];
/// A wider beam finds nothing better.
pub const MAX_BEAM: f64 = 4096.0;
/// On fewer nodes a beam search finds its way along a narrow graph.
pub const MIN_LONG_NODES: usize = 1000;
/// A graph with a node of this degree is not narrow.
pub const MIN_HUB_DEGREE: usize = 64;

// Orders and their predicted states.

/// How many next nodes of each front get a full evaluation, which is what a beam's time goes into.
pub const SHORTLIST: usize = 4;
/// A front is judged as if it would stay this many steps at its present size.
pub const HORIZON: f64 = 8.0;
/// How quickly the fronts that an order has left behind stop counting against it.
pub const FRONT_MEMORY: f64 = 0.85;
/// Above this degree the fill is taken to be complete, as counting it takes quadratic time.
pub const MAX_COUNTED_DEGREE: usize = 48;
/// A side branch of up to this many nodes costs less as part of the main chain.
pub const MAX_INLINE_SUBTREE: usize = 3;
/// Each shared group multiplies the states by about this much: it is unmet in most of them.
pub const STATES_PER_SHARED_GROUP: f64 = 1.6;
/// Setting up a side branch costs as much as this many states.
pub const FORK_STATES: f64 = 200.0;
/// A variable with more neighbours ahead is a hub. These are tried in turn until the keys fit.
pub const HUB_DEGREES: [usize; 4] = [usize::MAX, 64, 16, 0];
/// The longest key, in words. Longer ones would be of sweeps that never end.
pub const MAX_KEY_WORDS: usize = 8;
/// The most ancestors that a subtree may touch: a key holds them, its root and an inlined branch.
pub const MAX_SEPARATOR: usize = 64 * MAX_KEY_WORDS - 1 - MAX_INLINE_SUBTREE;
/// One more step of a tree is worth measuring for each this many of its states.
pub const STATES_PER_SAMPLE: f64 = 8e4;
/// The partial unions that are followed to predict the states of rules with groups.
pub const UNION_PROBES: usize = 12;
/// Below this many states the tree's own guess is good enough.
pub const TRUSTED_GUESS: f64 = 256.0;
/// Nothing with more states is within reach, so there is no need to know how many.
pub const HOPELESS_STATES: f64 = 1e15;
/// The steps that make a stretch of the main chain long enough to go by rows.
pub const MIN_STRETCH: usize = 16;

// The predicted cost of the engines. These are fitted to measurements.

/// No state takes less, with its successors.
pub const MIN_TICKS_PER_STATE: f64 = 3.0;
/// The ticks of an operation, however few its states.
pub const OP_TICKS: usize = 400;
/// A state goes on with its variable out and, more often than not, in.
pub const SUCCESSORS_PER_STATE: f64 = 1.6;
/// Longer values are on the heap. They go by rows too, but gain too little to predict.
pub const MAX_SHORT_BYTES: usize = 128;
/// What having a value on the heap costs, as bytes.
pub const HEAP_VALUE_BYTES: usize = 200;
/// Marginals find the states once, like a count, but pass over them three times.
pub const MARGINALS_SLOWDOWN: f64 = 2.0;
/// What they keep in memory for each tick of the count.
pub const TRAIL_BYTES_PER_TICK: f64 = 0.8;
/// A sweep that keeps fewer bytes for each variable has so few states that a tape is leaner.
pub const MAX_NARROW_BYTES: f64 = 600.0;
/// Recorded work leaves a gate behind this often.
pub const TICKS_PER_GATE: f64 = 22.0;
/// The random paths that predict branching on one word, and on more.
pub const BRANCHING_PROBES: [usize; 2] = [4, 12];
/// The nodes at each depth that predict branching on clauses.
pub const PIVOTING_PROBES: usize = 24;
/// Its rows of bits take memory quadratic in the nodes.
pub const MAX_PIVOTING_NODES: usize = 20_000;
/// Larger sparse rules have far too many solutions for it.
pub const MAX_SPARSE_PIVOTING_NODES: usize = 1000;
/// Branching's work grows about as this power of the number of solutions.
pub const WORK_EXPONENT: f32 = 0.6;
/// A path that is this unlikely shows that branching is out of any reach.
pub const HOPELESS_COPIES: f64 = 1e20;
/// With unlike weights, each this many bytes of a value cost as much as the branching itself.
pub const BYTES_PER_SLOWDOWN: usize = 24;

// Samples.

/// A dense model is counted far more quickly than it is recorded, so a slice of one is recorded
/// only if that takes at most this many ticks for each sample that has reached it.
pub const DENSE_TICKS_PER_SAMPLE: f64 = 3e5;
/// A choice between the slices of a dense model takes memory quadratic in its nodes.
pub const MAX_DENSE_SAMPLED_NODES: usize = 8192;
/// The most pairs that a sample by random subsets may take to test, on average.
pub const MAX_PAIRS_PER_SAMPLE: f64 = 1e4;

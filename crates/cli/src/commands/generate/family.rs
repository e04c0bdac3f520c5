//! The families, and the checks that keep their generators from failing.

use std::iter;

use bytesize::ByteSize;
use vsets_graph_core::Graph;
use vsets_graph_core::generators::{self, Model};
use vsets_graph_core::io::limits;

/// The most that any generator holds at its peak for each vertex and each edge, shuffling included.
const BYTES_PER_ITEM: f64 = 100.0;
/// Below this, memory is not worth asking the system about.
const SMALL_BYTES: f64 = 1e7;
/// `planted-cover` tosses a coin for each pair that could be an edge.
const MOST_COIN_TOSSES: f64 = 2e10;

#[derive(Clone, Copy, clap::Subcommand)]
pub enum Family {
    /// N vertices and no edge
    Edgeless { n: usize },
    /// The path on N vertices
    Path { n: usize },
    /// The cycle on N vertices
    Cycle {
        #[arg(value_parser = clap::value_parser!(u32).range(3..))]
        n: u32,
    },
    /// The star on N vertices, centre first
    Star { n: usize },
    /// The complete graph on N vertices
    Complete { n: usize },
    /// The complete bipartite graph with sides LEFT and RIGHT
    CompleteBipartite { left: usize, right: usize },
    /// The hypercube of a DIMENSION
    Hypercube { dimension: usize },
    /// The square lattice of ROWS and COLUMNS
    Grid(Board),
    /// The square lattice, wrapped around both ways
    Torus(Board),
    /// The moves of a king on ROWS and COLUMNS
    King(Board),
    /// The moves of a queen on ROWS and COLUMNS
    Queen(Board),
    /// The moves of a knight on ROWS and COLUMNS
    Knight(Board),
    /// Random: N vertices, each pair an edge with probability P
    Gnp {
        n: usize,
        #[arg(value_parser = probability)]
        p: f64,
    },
    /// Random: N vertices and M edges
    Gnm { n: usize, m: usize },
    /// Random: N vertices of one DEGREE
    Regular { n: usize, degree: usize },
    /// Random: a recursive tree on N vertices
    Tree { n: usize },
    /// Random: N vertices, of which COVER meet all edges, each present with probability P
    PlantedCover {
        n: usize,
        cover: usize,
        #[arg(value_parser = probability)]
        p: f64,
    },
    /// Random: the model with this NUMBER, 1 to 4, in Vaisman's slides
    Model {
        #[arg(value_parser = clap::value_parser!(u8).range(1..=4))]
        number: u8,
    },
    /// Every graph on N labelled vertices, one a line
    All {
        #[arg(value_parser = clap::value_parser!(u8).range(..=11))]
        n: u8,
    },
}

#[derive(Clone, Copy, clap::Args)]
pub struct Board {
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    rows: u32,
    /// [default: ROWS]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    columns: Option<u32>,
}

impl Board {
    fn sides(self) -> [u32; 2] {
        [self.rows, self.columns.unwrap_or(self.rows)]
    }

    fn build(self, generate: fn(usize, usize) -> Graph) -> Graph {
        let [rows, columns] = self.sides();
        generate(rows as usize, columns as usize)
    }
}

fn probability(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|p| (0.0..=1.0).contains(p)).ok_or("give a number from 0 to 1")
}

impl Family {
    /// Its graphs, or why there are none. All families but one have a single graph.
    pub fn graphs(self, seed: u64) -> Result<Box<dyn Iterator<Item = Graph>>, String> {
        self.check_arguments()?;
        check_size(self.size())?;
        let graph = match self {
            Self::Edgeless { n } => generators::edgeless(n),
            Self::Path { n } => generators::path(n),
            Self::Cycle { n } => generators::cycle(n as usize),
            Self::Star { n } => generators::star(n),
            Self::Complete { n } => generators::complete(n),
            Self::CompleteBipartite { left, right } => generators::complete_bipartite(left, right),
            Self::Hypercube { dimension } => generators::hypercube(dimension),
            Self::Grid(board) => board.build(generators::grid),
            Self::Torus(board) => board.build(generators::torus),
            Self::King(board) => board.build(generators::king),
            Self::Queen(board) => board.build(generators::queen),
            Self::Knight(board) => board.build(generators::knight),
            Self::Gnp { n, p } => generators::gnp(n, p, seed),
            Self::Gnm { n, m } => generators::gnm(n, m, seed),
            Self::Regular { n, degree } => generators::regular(n, degree, seed),
            Self::Tree { n } => generators::tree(n, seed),
            Self::PlantedCover { n, cover, p } => generators::planted_cover(n, cover, p, seed),
            Self::Model { number } => {
                let models = [Model::One, Model::Two, Model::Three, Model::Four];
                generators::model(models[usize::from(number) - 1], seed)
            }
            Self::All { n } => return Ok(Box::new(generators::all_graphs(n.into()))),
        };
        Ok(Box::new(iter::once(graph)))
    }

    fn check_arguments(self) -> Result<(), String> {
        Err(match self {
            Self::Gnm { n, m } if m as f64 > pairs(n) => {
                format!("{n} vertices can have at most {} edges", pairs(n))
            }
            Self::Regular { n, degree } if degree >= n || n & degree & 1 == 1 => format!(
                "no {degree}-regular graph has {n} vertices: \
                 the degree must be below N, and one of the two even"
            ),
            Self::PlantedCover { n, cover, .. } if cover > n => {
                format!("{n} vertices cannot hold a cover of {cover}")
            }
            Self::PlantedCover { n, cover, .. } if n as f64 * cover as f64 > MOST_COIN_TOSSES => {
                format!("N times COVER must be at most {MOST_COIN_TOSSES:e}")
            }
            _ => return Ok(()),
        })
    }

    /// About its numbers of vertices and edges, as floats so that nothing overflows.
    fn size(self) -> (f64, f64) {
        let sparse = |vertices: f64, mean_degree: f64| (vertices, vertices * mean_degree / 2.0);
        let squares = |board: Board| board.sides().map(f64::from).iter().product();
        match self {
            Self::Edgeless { n } => (n as f64, 0.0),
            Self::Path { n } | Self::Star { n } | Self::Tree { n } => sparse(n as f64, 2.0),
            Self::Cycle { n } => sparse(n.into(), 2.0),
            Self::Complete { n } => (n as f64, pairs(n)),
            Self::CompleteBipartite { left, right } => {
                (left as f64 + right as f64, left as f64 * right as f64)
            }
            Self::Hypercube { dimension } => sparse((dimension as f64).exp2(), dimension as f64),
            Self::Grid(board) | Self::Torus(board) => sparse(squares(board), 4.0),
            Self::King(board) | Self::Knight(board) => sparse(squares(board), 8.0),
            Self::Queen(board) => {
                let [rows, columns] = board.sides().map(f64::from);
                sparse(squares(board), rows + columns + 2.0 * rows.min(columns))
            }
            Self::Gnp { n, p } => (n as f64, p * pairs(n)),
            Self::Gnm { n, m } => (n as f64, m as f64),
            Self::Regular { n, degree } => sparse(n as f64, degree as f64),
            Self::PlantedCover { n, cover, p } => (n as f64, p * (pairs(n) - pairs(n - cover))),
            // Their arguments are too small to matter.
            Self::Model { .. } | Self::All { .. } => (0.0, 0.0),
        }
    }
}

fn pairs(n: usize) -> f64 {
    n as f64 * n.saturating_sub(1) as f64 / 2.0
}

/// Refuses a graph that could not be read back, or that would not fit in memory.
fn check_size((vertices, edges): (f64, f64)) -> Result<(), String> {
    for (found, limit, noun) in
        [(vertices, limits::VERTICES, "vertices"), (edges, limits::EDGES, "edges")]
    {
        if found > limit as f64 {
            return Err(format!("that graph would have more than the limit of {limit} {noun}"));
        }
    }
    let needed = (vertices + edges) * BYTES_PER_ITEM;
    if needed > SMALL_BYTES
        && let Some(available) =
            vsets_counting::available_memory().filter(|&free| needed > free as f64)
    {
        let (needed, available) = (ByteSize(needed as u64), ByteSize(available));
        return Err(format!("that graph needs about {needed} of memory, and {available} is free"));
    }
    Ok(())
}

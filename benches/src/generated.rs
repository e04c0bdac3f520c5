//! The suites that need no outside file.
//!
//! Counts are from OEIS A027624 (hypercubes), A000372 (Dedekind numbers), A006506 (grids),
//! A027683 (tori), A063443 (kings), A141243 (knights) and A287227 (queens), and for the larger
//! grids and kings from Liu, Gao, Cain, Lukin and Wang, arXiv:2205.03718. Those of the 7-cube and
//! the 8-cube are unreviewed public claims. That of two-phases is 11^60 + 2^212 - 1.

use rand::RngExt;
use vsets_graph_core::Graph;
use vsets_graph_core::generators::{
    Model, complete, edgeless, gnm, grid, hypercube, join, king, knight, model, product, queen,
    regular, torus, tree,
};
use vsets_graph_core::random::stream;

use crate::suite::{Instance, Origin};

const SEED: u64 = 1;

/// Suite, name, generator, and the count or else the empty string.
type Row = (&'static str, &'static str, fn() -> Graph, &'static str);

#[rustfmt::skip]
const ROWS: &[Row] = &[
    ("quick", "model1", || model(Model::One, SEED), ""),
    ("quick", "hypercube4", || hypercube(4), "743"),
    ("quick", "hypercube5", || hypercube(5), "254475"),
    ("quick", "hypercube6", || hypercube(6), "19768832143"),
    ("quick", "dedekind6", || boolean_lattice(6), "7828354"),
    ("quick", "grid12", || grid(12, 12), "162481813349792588536582997"),
    ("quick", "knight8", || knight(8, 8), "101693175442"),
    ("quick", "queen8", || queen(8, 8), "118969"),
    ("exact", "random80-316", || gnm(80, 316, SEED), ""),
    ("exact", "random100-990", || gnm(100, 990, SEED), ""),
    ("exact", "random300-22425", || gnm(300, 22_425, SEED), ""),
    ("exact", "cubic160", || regular(160, 3, SEED), ""),
    ("exact", "torus12", || torus(12, 12), "30496896080418683388380966"),
    ("exact", "queen12", || queen(12, 12), "633443407"),
    ("exact", "king20", || king(20, 20), "348970226122589397373342369495005120745703462667115175"),
    ("exact", "grid20", || grid(20, 20), "958979036662929619406859624886958746851620546557485230898539651354907499"),
    ("reach", "model2", || model(Model::Two, SEED), ""),
    ("reach", "model4", || model(Model::Four, SEED), ""),
    ("reach", "grid24", || grid(24, 24), "23014876830102973080295375510481185265791418130718634637816237986620978856344595418898906840911239867869"),
    ("estimate", "model3", || model(Model::Three, SEED), ""),
    ("estimate", "hypercube7", || hypercube(7), "78685477899897082403"),
    ("estimate", "hypercube8", || hypercube(8), "1268098993536094508894717661843009268823"),
    ("estimate", "hypercube10", || hypercube(10), ""),
    ("estimate", "dedekind7", || boolean_lattice(7), "2414682040998"),
    ("estimate", "dedekind8", || boolean_lattice(8), "56130437228687557907788"),
    ("estimate", "knight12", || knight(12, 12), "375615195988659173454092"),
    ("estimate", "grid30", || grid(30, 30), "112377766778527126203646648402050958984330252199994469198044986979798657215652532005142877926040203499014641860333039219325350361465468647055420204598509312491705"),
    ("estimate", "cubic1000", || regular(1_000, 3, SEED), ""),
    ("estimate", "random1000-10000", || gnm(1_000, 10_000, SEED), ""),
    ("trap", "two-phases", two_phases, "6886499868826242268194326025589680794569981877601017542016383696"),
    ("hidden", "colourable5000", || colourable(5_000, 10, 200), ""),
    ("hidden", "colourable2000", || colourable(2_000, 10, 160), ""),
    ("hidden", "colourable20000", || colourable(20_000, 8, 150), ""),
    ("hidden", "camouflaged3000", || camouflaged(3_000, 0.2, 150, 1.0), ""),
    ("hidden", "camouflaged2000", || camouflaged(2_000, 0.5, 55, 1.0), ""),
    ("hidden", "colourable1000", || colourable(1_000, 50, 490), ""),
    ("hidden", "crowded800", || camouflaged(800, 0.35, 26, 1.03), ""),
    ("hiding", "colourable600", || colourable(600, 30, 420), ""),
    ("hiding", "camouflaged1500", || camouflaged(1_500, 0.8, 24, 1.0), ""),
    ("hiding", "crowded400", || camouflaged(400, 0.5, 17, 1.04), ""),
    ("ordered", "torus64", || torus(64, 64), ""),
    ("ordered", "grid64", || grid(64, 64), ""),
    ("ordered", "triangular30", || triangular_torus(30), ""),
    ("hiding", "triangular12", || triangular_torus(12), ""),
    ("large", "grid100", || grid(100, 100), ""),
    ("large", "regular6-10000", || regular(10_000, 6, SEED), ""),
    ("large", "random20000-50000", || gnm(20_000, 50_000, SEED), ""),
    ("huge", "random60000-200000", || gnm(60_000, 200_000, SEED), ""),
    ("huge", "tree250000", || tree(250_000, SEED), ""),
];

pub(crate) fn instances() -> Vec<Instance> {
    let instance = |&(suite, name, generate, count): &Row| {
        let log10 = count.parse().ok().map(f64::log10);
        Instance {
            name: name.into(),
            suite: suite.into(),
            log10,
            log10_error: log10.and(Some(0.0)),
            count: log10.map(|_| count.into()),
            origin: Origin::Generated(generate),
            ..Instance::default()
        }
    };
    ROWS.iter().map(instance).collect()
}

/// The subsets of an `n`-set, adjacent when one holds the other. Independent sets are antichains.
fn boolean_lattice(n: usize) -> Graph {
    let below = |set: usize| (0..set).filter(move |part| part & set == *part);
    Graph::from_edges(1 << n, (0..1 << n).flat_map(|set| below(set).map(move |part| (part, set))))
}

/// Small sets lie almost all among the cliques, and most of the count on the other side.
fn two_phases() -> Graph {
    join(&product(&edgeless(60), &complete(10)), &edgeless(212))
}

/// Random edges between vertices that differ modulo `classes`, with about this mean `degree`.
fn colourable(n: usize, classes: usize, degree: usize) -> Graph {
    let random = gnm(n, n * degree * classes / (classes - 1) / 2, SEED);
    Graph::from_edges(n, random.edges().filter(|(u, v)| (v - u) % classes != 0))
}

/// G(n, p) with an independent set on the first `size` vertices. Their expected degree is
/// `crowding` times the usual one.
fn camouflaged(n: usize, p: f64, size: usize, crowding: f64) -> Graph {
    let (degree, others) = (p * (n - 1) as f64, (n - size) as f64);
    let across = crowding * degree / others;
    let outside = (degree - across * size as f64) / (others - 1.0);
    let mut random = stream(SEED, &[]);
    let pairs = (size..n).flat_map(|v| (0..v).map(move |u| (u, v)));
    let edges = pairs.filter(|&(u, _)| random.random_bool(if u < size { across } else { outside }));
    Graph::from_edges(n, edges)
}

/// The lattice of hard hexagons.
fn triangular_torus(side: usize) -> Graph {
    let diagonal = |v: usize| (v, (v / side + 1) % side * side + (v + 1) % side);
    let square = torus(side, side);
    Graph::from_edges(side * side, square.edges().chain(square.vertices().map(diagonal)))
}

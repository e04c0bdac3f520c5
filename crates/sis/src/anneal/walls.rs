//! Keeps chains on their side of the border between two cells.
//!
//! Without walls, part of a cell's weight lies on paths that visit a deeper phase and climb out
//! again. Forward chains all but never take those, so the cell comes out low with a small variance.
//! A vertex whose redraw could cross a wall keeps its state and does not count as free. That
//! leaves the weight unbiased, provided that a vertex is held in only while its fugacity is level:
//! ceilings hold vertices out, and a floor stands only once its core has its full weight.

use vsets_graph_core::VertexSet;

use super::lanes::Lanes;

/// Parts the sets that hold more than `most` vertices of `core` from the others.
#[derive(Clone)]
pub struct Wall {
    pub core: VertexSet,
    pub most: usize,
}

/// For each lane, its core vertices less `most`, in two's complement with one plane for each digit.
pub struct Gauge<'a> {
    core: &'a VertexSet,
    planes: Vec<Lanes>,
}

impl<'a> Gauge<'a> {
    pub fn new(Wall { core, most }: &'a Wall, states: &[Lanes]) -> Self {
        let digit = |at| if most.wrapping_neg() >> at & 1 == 1 { Lanes::ALL } else { Lanes::NONE };
        let mut gauge = Self { core, planes: (0..=core.len().ilog2()).map(digit).collect() };
        core.iter().for_each(|v| gauge.put(v, states[v]));
        gauge
    }

    /// Leaves out `v`, which is in the set in the lanes `state`. Returns the lanes in which it
    /// decides the side.
    #[inline(always)]
    pub fn lift(&mut self, v: usize, state: Lanes) -> Lanes {
        if !self.core.contains(v) {
            return Lanes::NONE;
        }
        let (mut borrow, mut any) = (state, Lanes::NONE);
        for plane in &mut self.planes {
            (*plane, borrow) = (*plane ^ borrow, !*plane & borrow);
            any = any | *plane;
        }
        !any
    }

    /// Counts `v` again, in its new `state`.
    #[inline(always)]
    pub fn put(&mut self, v: usize, state: Lanes) {
        if self.core.contains(v) {
            let mut carry = state;
            for plane in &mut self.planes {
                (*plane, carry) = (*plane ^ carry, *plane & carry);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::anneal::lanes::LANES;

    #[test]
    fn a_vertex_decides_when_the_others_are_at_the_limit() {
        // Lane i holds the set whose bits are i.
        let states: Vec<Lanes> =
            (0..8).map(|v| (0..LANES).filter(|lane| lane >> v & 1 == 1).collect()).collect();
        for (size, most) in (1..=8).flat_map(|size| (0..size).map(move |most| (size, most))) {
            let wall = Wall { core: VertexSet::from_vertices(8, 0..size), most };
            let mut gauge = Gauge::new(&wall, &states);
            for (v, &state) in states.iter().enumerate() {
                let others = |lane: usize| ((lane % (1 << size)) & !(1 << v)).count_ones() as usize;
                let deciding = (0..LANES).filter(|&lane| v < size && others(lane) == most);
                assert_eq!(gauge.lift(v, state), deciding.collect());
                gauge.put(v, state);
            }
        }
    }
}

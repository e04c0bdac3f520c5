//! The square matrices that belong to a graph, and yet are not its adjacency matrix.

/// The entries of a square matrix that are not 0.
pub struct Entries<'a> {
    pub size: usize,
    pub places: &'a [(u32, u32)],
    pub values: &'a [f64],
}

impl Entries<'_> {
    fn iter(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        self.places.iter().zip(self.values).map(|(&(u, v), &it)| (u as usize, v as usize, it))
    }

    /// For each row and for each column, the sum of `term` over its entries.
    fn sums(&self, term: impl Fn(usize, usize, f64) -> f64) -> [Vec<f64>; 2] {
        let mut sums = [vec![0.0; self.size], vec![0.0; self.size]];
        for (u, v, value) in self.iter() {
            let term = term(u, v, value);
            sums[0][u] += term;
            sums[1][v] += term;
        }
        sums
    }

    pub fn is_hollow(&self) -> bool {
        self.places.iter().all(|(u, v)| u != v)
    }

    pub fn is_symmetric(&self) -> bool {
        let sorted = |flip: fn(usize, usize) -> (usize, usize)| {
            let mut all: Vec<_> =
                self.iter().map(|(u, v, it)| (flip(u, v), it.to_bits())).collect();
            all.sort_unstable();
            all
        };
        sorted(|u, v| (u, v)) == sorted(|u, v| (v, u))
    }

    /// What else the matrix looks like. `is_matrix` is whether it can be nothing but a matrix.
    pub fn other_kind(&self, is_matrix: bool) -> Option<&'static str> {
        let n = self.size;
        let is_bits = self.values.iter().all(|&value| value == 1.0);
        let joins = self.places.iter().filter(|(u, v)| u != v).count();
        let has_two_ends = |counts: &Vec<f64>| counts.iter().all(|&count| count == 2.0);
        let has_diagonal = !self.is_hollow();
        if n > 2
            && has_diagonal
            && self.values.iter().all(|value| value.abs() == 1.0)
            && self.sums(|_, _, _| 1.0).iter().any(has_two_ends)
        {
            Some("an incidence matrix, with two entries for each edge")
        } else if is_bits || joins == 0 {
            None
        } else if has_diagonal && self.is_laplacian() {
            Some("a Laplacian, whose diagonal would be loops")
        } else if has_diagonal && self.has_totals() {
            Some("a matrix with a row and a column of totals, which would be a vertex")
        } else if is_matrix && joins == n * (n - 1) && n + usize::from(has_diagonal) > 3 {
            Some("a matrix of distances or correlations, which would join every two vertices")
        } else {
            None
        }
    }

    /// With either sign, or with none and the degrees on its diagonal.
    fn is_laplacian(&self) -> bool {
        let has_signs = |sign: f64| self.iter().all(|(u, v, it)| (u == v) == (sign * it > 0.0));
        let excess = self.sums(|u, v, it| if u == v { -it } else { it });
        has_signs(1.0)
            || has_signs(-1.0)
            || (self.size > 2 && excess.iter().all(|sums| are_zeros(sums)))
    }

    fn has_totals(&self) -> bool {
        let less_last = |at: usize, value: f64| if at + 1 == self.size { -value } else { value };
        self.size > 2
            && are_zeros(&self.sums(|_, v, it| less_last(v, it))[0])
            && are_zeros(&self.sums(|u, _, it| less_last(u, it))[1])
    }
}

fn are_zeros(sums: &[f64]) -> bool {
    sums.iter().all(|sum| sum.abs() < 1e-6)
}

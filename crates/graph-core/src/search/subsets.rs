//! The subsets of one size, and their number.

/// Goes through the subsets of `0..n` of one size, in lexicographic order and in one buffer.
#[derive(Clone, Debug)]
pub struct Subsets {
    n: usize,
    size: usize,
    current: Option<Vec<u32>>,
}

impl Subsets {
    /// Starts before the first subset.
    pub fn new(n: usize, size: usize) -> Self {
        Self { n, size, current: None }
    }

    /// The members of the next subset, in increasing order.
    #[inline]
    pub fn advance(&mut self) -> Option<&[u32]> {
        let slack = self.n.checked_sub(self.size)?;
        if let Some(set) = &mut self.current {
            let at = (0..self.size).rfind(|&at| (set[at] as usize) < at + slack)?;
            let first = set[at] + 1;
            set[at..].iter_mut().zip(first..).for_each(|(member, v)| *member = v);
        }
        Some(self.current.get_or_insert_with(|| (0..self.size as u32).collect()))
    }
}

/// C(n, k): exact below 2^53 / n, and infinite where a float cannot hold it.
pub fn binomial(n: usize, k: usize) -> f64 {
    let Some(rest) = n.checked_sub(k) else { return 0.0 };
    (0..k.min(rest)).fold(1.0, |count, i| count * (n - i) as f64 / (i + 1) as f64)
}

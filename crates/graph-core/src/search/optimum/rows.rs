//! Many short lists in one allocation.

#[derive(Clone, Debug)]
pub struct Rows {
    starts: Vec<usize>,
    entries: Vec<u32>,
}

impl Rows {
    pub fn new() -> Self {
        Self { starts: vec![0], entries: Vec::new() }
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = usize>) {
        self.entries.extend(row.into_iter().map(|entry| entry as u32));
        self.starts.push(self.entries.len());
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The rows and their entries.
    pub fn size(&self) -> usize {
        self.len() + self.entries.len()
    }

    #[inline]
    pub fn slice(&self, row: usize) -> &[u32] {
        &self.entries[self.starts[row]..self.starts[row + 1]]
    }

    #[inline]
    pub fn row(&self, row: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.slice(row).iter().map(|&entry| entry as usize)
    }

    /// For each of `0..columns`, the rows that have it, in increasing order.
    pub fn transposed(&self, columns: usize) -> Self {
        let mut starts = vec![0; columns + 1];
        self.entries.iter().for_each(|&column| starts[column as usize] += 1);
        (0..columns).for_each(|column| starts[column + 1] += starts[column]);
        let mut entries = vec![0; self.entries.len()];
        for row in (0..self.len()).rev() {
            for column in self.row(row) {
                starts[column] -= 1;
                entries[starts[column]] = row as u32;
            }
        }
        Self { starts, entries }
    }
}

//! Markdown tables, and the text of their cells.

use std::fmt::Display;

/// A Markdown table on standard output. Each row appears as soon as it is measured.
pub struct Table {
    columns: usize,
}

impl Table {
    /// Prints the heading and the header row.
    pub fn new(title: &str, header: &[&str]) -> Self {
        println!("\n### {title}\n");
        println!("{}", line(header));
        println!("{}", line(&vec!["---"; header.len()]));
        Self { columns: header.len() }
    }

    /// Prints one row.
    ///
    /// # Panics
    /// Unless it has a cell for each column.
    pub fn row(&self, cells: &[&dyn Display]) {
        assert_eq!(cells.len(), self.columns, "a row needs one cell for each column");
        println!("{}", line(cells));
    }
}

fn line(cells: &[impl Display]) -> String {
    let escaped = cells.iter().map(|cell| cell.to_string().replace('|', "\\|"));
    format!("| {} |", escaped.collect::<Vec<_>>().join(" | "))
}

/// A time to three figures, such as `0.0123 s`.
pub fn seconds(seconds: f64) -> String {
    let decimals = (2.0 - seconds.log10().floor()).clamp(0.0, 9.0) as usize;
    format!("{seconds:.decimals$} s")
}

/// A size such as `12 MB`.
pub fn megabytes(bytes: u64) -> String {
    format!("{:.0} MB", bytes as f64 / 1e6)
}

/// The cell that says whether a target is met.
pub fn verdict(met: bool) -> &'static str {
    if met { "met" } else { "MISSED" }
}

/// The geometric mean of positive values; NaN if there are none.
pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_short_and_stay_in_their_column() {
        assert_eq!(
            line(&[seconds(0.012_34), seconds(123.4), "a|b".into()]),
            "| 0.0123 s | 123 s | a\\|b |"
        );
    }
}

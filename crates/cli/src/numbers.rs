//! Numbers of any size as text.

use vsets_counting::report::scientific;

/// Like [`scientific`], but plain from 0.001 until the figures run out, such as `0.0250` or `743`.
pub fn readable(log10: f64, digits: usize) -> String {
    if (-3.0..digits as f64).contains(&log10) {
        let decimals = (digits as f64 - 1.0 - log10.floor()) as usize;
        format!("{:.decimals$}", 10f64.powf(log10))
    } else {
        scientific(log10, digits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_carries_into_the_exponent() {
        assert_eq!(scientific(19.895_894_587, 3), "7.87e19");
        assert_eq!(scientific(4_999.999_99, 3), "1.00e5000");
        assert_eq!(scientific(-0.5, 2), "3.2e-1");
        assert_eq!(
            [0.025, 743.0, 7430.0, 0.0].map(|x: f64| readable(x.log10(), 3)),
            ["0.0250", "743", "7.43e3", "0"]
        );
    }
}

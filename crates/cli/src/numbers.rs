//! Numbers of any size as text.

/// The number 10^`log10` to `digits` significant figures, such as `7.87e19`.
pub fn scientific(log10: f64, digits: usize) -> String {
    if log10 == f64::NEG_INFINITY {
        return "0".into();
    }
    let decimals = digits.saturating_sub(1);
    let mut exponent = log10.floor();
    let mut mantissa = format!("{:.decimals$}", 10f64.powf(log10 - exponent));
    if mantissa.starts_with("10") {
        exponent += 1.0;
        mantissa = format!("{:.decimals$}", 1.0);
    }
    format!("{mantissa}e{}", exponent as i64)
}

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

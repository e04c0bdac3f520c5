//! Numbers of any size as text, with no more digits than they have earned.

use vsets_exact::Rational;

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

/// The significant figures of a value with this relative error: the last one is the uncertain one.
pub fn earned_digits(relative_error: f64) -> usize {
    (1.3 - relative_error.log10()).floor().clamp(1.0, 9.0) as usize
}

/// All the digits. The general way is slow enough to show in a stream of tiny graphs.
pub fn in_full(value: &Rational) -> String {
    match u64::try_from(value.numer()) {
        Ok(short) if value.is_integer() => short.to_string(),
        _ => value.to_string(),
    }
}

//! Numbers of any size as text.

use num_bigint::BigInt;
use vsets_counting::Rational;

/// `BigInt`'s own parser takes quadratic time, so longer numbers are read in halves.
const MAX_PARSED_DIGITS: usize = 8192;

/// Reads a decimal integer.
pub fn integer(text: &str) -> Option<BigInt> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    } else if digits.len() <= MAX_PARSED_DIGITS {
        return text.parse().ok();
    }
    let (high, low) = digits.split_at(digits.len() / 2);
    let magnitude =
        integer(high)? * BigInt::from(10).pow(low.len().try_into().ok()?) + integer(low)?;
    Some(if digits.len() < text.len() { -magnitude } else { magnitude })
}

/// Reads `p` or `p/q` as it stands, since reducing it would take quadratic time.
pub fn fraction(text: &str) -> Option<Rational> {
    let (top, bottom) = text.split_once('/').unwrap_or((text, "1"));
    Some(Rational::new_raw(integer(top)?, integer(bottom).filter(|it| *it > BigInt::ZERO)?))
}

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
    fn long_integers_read_back() {
        let long = BigInt::from(-7).pow(30_001) * BigInt::from(10).pow(9000);
        assert_eq!(integer(&long.to_string()), Some(long));
        assert_eq!(["", "-", "1-", "1/0", "1/-2"].map(fraction), [const { None }; 5]);
    }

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

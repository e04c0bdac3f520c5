use vsets_counting::{parse_weight, weight_from_f64};

#[test]
fn decimals_and_floats_are_exact_fractions() {
    let cases = [
        ("0.1", "1/10"),
        ("-.25", "-1/4"),
        ("+3.", "3"),
        ("1.5E-3", "3/2000"),
        ("2e3", "2000"),
        ("0.5 / 3", "1/6"),
    ];
    for (text, fraction) in cases {
        assert_eq!(parse_weight(text).unwrap().to_string(), fraction);
    }
    for text in ["", ".", "-", "nan", "inf", "1/0", "1e99999", "1_000", "1.-5", "0x10", "1/2/3"] {
        assert!(parse_weight(text).is_err(), "{text}");
    }
    assert_eq!(weight_from_f64(0.1), parse_weight("1/10"));
    assert!(weight_from_f64(f64::NAN).is_err() && weight_from_f64(f64::INFINITY).is_err());
}

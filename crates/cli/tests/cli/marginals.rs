use serde_json::json;

use crate::{json, vsets};

#[test]
fn a_star_has_its_centre_in_all_covers_but_one() {
    let found = json(&mut vsets(&["marginals", "fixtures/star7.gr", "--json", "--of", "covers"]));
    assert_eq!((&found["exact"], &found["of"]), (&json!(true), &json!("covers")));
    for (label, covers) in [("1", 64.0), ("7", 33.0)] {
        assert!((found["marginals"][label].as_f64().unwrap() - covers / 65.0).abs() < 1e-14);
    }
}

#[test]
fn estimated_marginals_have_standard_errors() {
    let args = [
        "marginals",
        "fixtures/petersen.gr",
        "--json",
        "--of",
        "independent-sets",
        "--method",
        "estimate",
    ];
    let found = json(&mut vsets(&args));
    assert_eq!(found["exact"], false);
    // The 76 sets have 180 members between them.
    let error = found["marginals"]["3"].as_f64().unwrap() - 18.0 / 76.0;
    assert!(error.abs() < 4.0 * found["standard_errors"]["3"].as_f64().unwrap());
}

//! Advice and the demo.

use serde_json::json;

use crate::support::*;

#[test]
fn the_l1_ball_gets_a_mirror_method() {
    let advice =
        Folder::new().json("advise --set l1:1 --gradients linf:1 --dim 1024 --rounds 4096");
    assert_eq!(
        (&advice["family"], &advice["quadratically_convex"]),
        (&json!("mirror"), &json!(false))
    );
    assert!((number(&advice, "upper") - (2.0 * 4096.0 * 2048f64.ln()).sqrt()).abs() < 1e-6);
    assert_eq!(number(&advice, "lower").round(), 220.0);
}

#[test]
fn weights_give_a_preconditioner_and_the_dimension() {
    let folder = Folder::new();
    folder.write("beta", "\u{feff}1\r\n0.5\r\n\r\n0.25\r\n");
    let line = "advise --set linf:1 --gradients l2:1 --rounds 100 --gradient-weights beta";
    let advice = folder.json(line);
    assert_eq!(advice["preconditioner"].as_array().unwrap().len(), 3);
    assert!((number(&advice, "upper") - (100.0 * (1.0 + 4.0 + 16.0_f64)).sqrt()).abs() < 1e-9);

    folder.assert_fails(&format!("{line} --dim 4"), 2, "3 weights");
    folder.write("beta", "1\n-2\n");
    folder.assert_fails(line, 1, "weight 2");
}

#[test]
fn the_demo_separates_the_advised_method_from_gradient_descent() {
    let demo = Folder::new().json("demo");
    assert!(number(&demo, "regret") <= number(&demo, "bound"));
    assert!(number(&demo, "gradient_descent_regret") >= 5.0 * number(&demo, "regret"));
}

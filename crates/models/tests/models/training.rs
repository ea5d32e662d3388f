//! What each method learns.

use regretless_data::{Layout, Options};
use regretless_models::{Input, Intercept, Method, Model, Objective, Settings, Training, fit};
use regretless_oracles::Loss;

use crate::support::*;

#[test]
fn ftrl_proximal_gives_vowpal_wabbits_weights() {
    let settings = by(Method::FtrlProximal).with_l1(0.1).with_l2(0.2);
    let run = fit(settings, typed("rows", "1 1:1 2:2 / -1 1:1 / 1 2:1")).unwrap();
    let losses = [0.0, -0.25, 0.214_285_7].map(|margin: f64| (-margin).exp().ln_1p());
    assert_close(run.score().total_loss(), losses.iter().sum(), 1e-7);
    let weights = weights(run.model());
    assert_eq!(weights.len(), 1);
    assert_close(weights["2"], 0.316_014_7, 1e-7);
    assert_close(run.model().intercept(), 0.087_988_8, 1e-7);
}

#[test]
fn gradient_descent_is_its_textbook_loop() {
    let rows = examples(200, 1);
    let mut expected = [0.0; FEATURES];
    for (round, (label, features)) in (1..).zip(&rows) {
        let margin: f64 = expected.iter().zip(features).map(|(w, x)| w * x).sum();
        let pull = label / (1.0 + (label * margin).exp());
        for (weight, feature) in expected.iter_mut().zip(features) {
            *weight += 0.5 / f64::from(round).sqrt() * pull * feature;
        }
    }
    let model = trained(by(Method::Sgd).with_intercept(Intercept::None), libsvm(&rows));
    for (name, weight) in model.weights() {
        assert_close(weight, expected[name.parse::<usize>().unwrap()], 1e-12);
    }
    assert_eq!((model.weights().count(), model.intercept()), (FEATURES, 0.0));
}

#[test]
fn an_implicit_step_does_not_overshoot() {
    let settings = by(Method::Sgd).with_step(0.01).with_loss(Loss::SQUARED).with_implicit(true);
    let model = trained(settings.with_intercept(Intercept::None), typed("rows", "2000 1:1000"));
    assert_close(weights(&model)["1"], 1.999_800_02, 1e-8);
}

#[test]
fn every_method_learns_the_rule() {
    let (train, test) = (libsvm(&examples(1500, 2)), libsvm(&examples(500, 3)));
    for settings in without_a_set().into_iter().filter(|it| it.loss().is_classification()) {
        let model = trained(settings.clone(), train.clone());
        let mut predictions = model.predictions(&test).unwrap();
        while predictions.next_batch().unwrap().is_some() {}
        assert!(predictions.score().auc() > Some(0.9), "{settings:?}");
    }
}

#[test]
fn weights_stay_in_their_set() {
    let input = libsvm(&examples(100, 4));
    for settings in on_every_set() {
        let model = trained(settings.clone(), input.clone());
        let all = model.weights().map(|(_, weight)| weight).chain([model.intercept()]);
        match settings.set().unwrap().as_ball() {
            Some((p, radius)) if p.is_finite() => {
                let norm = all.map(|weight| weight.abs().powf(p)).sum::<f64>().powf(p.recip());
                assert!(norm <= radius * (1.0 + 1e-9), "{settings:?}");
            }
            Some((_, radius)) => assert!(all.map(f64::abs).all(|it| it <= radius), "{settings:?}"),
            None => assert_close(all.inspect(|&it| assert!(it >= 0.0)).sum(), 1.0, 1e-9),
        }
    }
}

#[test]
fn a_resumed_run_has_the_bytes_of_an_unbroken_one() {
    let rows = examples(60, 5);
    let open_ended = ["l1:2", "l1.5:2", "l2:1", "linf:1"].map(|set| on(set, Method::Auto));
    for settings in [on_every_set(), without_a_set(), open_ended.into()].concat() {
        let whole = trained(settings.clone(), libsvm(&rows)).to_bytes().unwrap();
        let mut stopped = Training::new(settings.clone(), libsvm(&rows)).unwrap().with_plain();
        while stopped.score().rows() == 0 {
            stopped.advance(1).unwrap();
        }
        stopped.advance(22).unwrap();
        let model = Model::from_bytes(&stopped.checkpoint().to_bytes().unwrap()).unwrap();
        let rest = libsvm(&rows[model.rows() as usize..]);
        let resumed = Training::resume(model, rest).unwrap().run().unwrap();
        assert!(resumed.model().to_bytes().unwrap() == whole, "{settings:?}");
    }
}

#[test]
fn a_named_methods_two_passes_are_the_file_twice() {
    let rows = examples(50, 6);
    let twice = trained(by(Method::Adagrad), libsvm(&[&rows[..], &rows].concat()));
    let passes = Training::new(by(Method::Adagrad), libsvm(&rows)).unwrap().with_passes(2).unwrap();
    assert_eq!(passes.run().unwrap().model().to_bytes().unwrap(), twice.to_bytes().unwrap());
}

#[test]
fn threads_do_not_change_the_model() {
    let input = libsvm(&examples(30_000, 7));
    let bytes = [1, 2, 7].map(|threads| {
        let input = input.clone().with_options(Options::new().with_threads(threads));
        trained(Settings::new(), input).to_bytes().unwrap()
    });
    assert!(bytes[0] == bytes[1] && bytes[0] == bytes[2]);
}

#[test]
fn a_score_is_the_same_on_a_thread_of_its_own_whenever_it_is_read() {
    let input = libsvm(&examples(20_000, 7));
    let kinds = [
        Settings::new(),
        Settings::new().with_objective(Objective::Softmax),
        Settings::new().with_interval(0.8),
    ];
    for settings in kinds {
        let [here, aside] = [1, 4].map(|threads| {
            let input = input.clone().with_options(Options::new().with_threads(threads));
            let (mut training, mut seen) =
                (Training::new(settings.clone(), input).unwrap().with_plain(), Vec::new());
            while training.advance((9000 - training.rows() % 9000) as usize).unwrap() {
                if training.rows() % 9000 == 0 && training.rows() > 0 {
                    assert_eq!(training.rows(), training.score().rows());
                    seen.push(format!("{:?}", training.score()));
                }
            }
            (seen, format!("{:?}", training.finish().unwrap().score()))
        });
        assert!(here.0.len() >= 2 && here == aside);
    }
}

#[test]
fn a_free_intercept_leaves_the_set_and_the_penalty() {
    let input = Input::bytes("rows", "100 1:1\n100 2:1\n".repeat(500));
    for held in [on("linf:0.1", Method::Adagrad), by(Method::FtrlProximal).with_l1(1e9)] {
        let held = held.with_loss(Loss::SQUARED);
        assert!(trained(held.clone(), input.clone()).intercept() <= 0.1);
        let free = trained(held.with_intercept(Intercept::Free), input.clone());
        assert_close(free.intercept(), 100.0, 0.5);
        assert_eq!(free.certificate().unwrap(), None);
    }
}

#[test]
fn auto_matches_the_method_to_the_set() {
    let features: Vec<_> = (0..200).map(|index| format!("{index}:1")).collect();
    let dense = format!("1 {}\n", features.join(" ")).repeat(50);
    let choices =
        [("l1:1", Method::Eg), ("l2:1", Method::AdagradNorm), ("linf:1", Method::Adagrad)];
    for (set, method) in choices {
        assert_eq!(trained(on(set, Method::Auto), Input::bytes("rows", &dense)).method(), method);
    }
}

#[test]
fn a_row_weight_of_two_doubles_the_gradient() {
    let settings = by(Method::Sgd).with_layout(Layout::new().with_weight_column("w"));
    let model = trained(settings, typed("rows.csv", "x,w,y / 3,2,1"));
    assert_eq!((weights(&model)["x"], model.intercept()), (1.5, 0.5));
}

#[test]
fn diverging_steps_name_their_line_and_the_cure() {
    let settings = by(Method::Sgd).with_loss(Loss::SQUARED);
    let error = fit(settings, Input::bytes("rows", "1 1:1e6\n".repeat(50))).unwrap_err();
    assert!(error.line().is_some() && error.to_string().contains("`step`"), "{error}");
}

#[test]
fn a_feature_beyond_a_fixed_dimension_names_dim() {
    let settings = on("simplex", Method::Hedge).with_dimension(2);
    let error = fit(settings, typed("rows", "1 1:1 2:1 / 1 3:1")).unwrap_err();
    assert!(error.line() == Some(2) && error.to_string().contains("`dimension`"), "{error}");
}

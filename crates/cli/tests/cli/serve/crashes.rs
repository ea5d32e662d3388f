//! `kill -9`, and a full disk.

use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};

use super::client::*;
use crate::support::*;

/// Kills the service so many `times`, while three clients each `step` through the same numbered requests, from the
/// first that none has seen answered. Then it finishes those that were begun, and gives their number.
fn under_fire(
    folder: &Folder,
    options: &str,
    times: usize,
    step: impl Fn(&Client, usize) -> std::io::Result<()> + Sync,
) -> (Server, usize) {
    let (mut random, answered) = (Xoshiro256PlusPlus::seed_from_u64(0), AtomicUsize::new(0));
    for _ in 0..times {
        let server = Server::start(folder, options);
        let (client, first) = (server.client.clone(), answered.load(Ordering::SeqCst));
        thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(|| {
                    (first..first + 100).try_for_each(|it| {
                        step(&client, it).map(|()| _ = answered.fetch_max(it + 1, Ordering::SeqCst))
                    })
                });
            }
            thread::sleep(Duration::from_micros(random.random_range(0..40_000)));
            drop(server);
        });
    }
    let (server, answered) = (Server::start(folder, options), answered.into_inner());
    step(&server, answered).unwrap();
    (server, answered + 1)
}

fn lesson(number: usize) -> Value {
    json!({"id": number, "rows": (0..40).map(|it| sale(40 * number + it)).collect::<Value>()})
}

#[test]
fn a_hundred_kills_lose_no_row_and_learn_none_twice() {
    let folder = shop();
    let (server, count) = under_fire(&folder, "m --state killed", 100, |client, number| {
        client.try_post("/learn", &lesson(number)).map(|it| assert_eq!(it.0, 200))
    });
    let unbroken = Server::start(&folder, "m --state unbroken");
    (0..count).for_each(|number| _ = unbroken.post("/learn", &lesson(number)));
    assert!(count > 10 && server.report()["total_rows"] == 600 + 40 * count, "{count}");
    assert!(server.get("/model") == unbroken.get("/model"));
}

#[test]
fn a_hundred_kills_lose_no_decision_and_no_reward() {
    let (folder, seen) = (Folder::new(), std::sync::Mutex::new(std::collections::BTreeMap::new()));
    let request = |number: usize| json!({"id": number, "context": {"side": (["left", "right"][number % 2])}, "actions": ["tea", "cake"]});
    let (server, count) =
        under_fire(&folder, "--bandit --state state --wait 60ms", 100, |client, number| {
            let decision = client.try_post("/decide", &request(number))?.1;
            let reply = client
                .try_post(
                    "/reward",
                    &json!({"id": number, "reward": u8::from(decision["index"] == number % 2)}),
                )?
                .1;
            let outcome = (
                decision,
                if reply["late"] == true { 0.0 } else { crate::support::number(&reply, "reward") },
            );
            assert_eq!(
                *seen.lock().unwrap().entry(number).or_insert_with(|| outcome.clone()),
                outcome
            );
            Ok(())
        });
    eventually(|| server.report()["waiting"] == 0);
    let (seen, report) = (seen.into_inner().unwrap(), server.report());
    assert!(
        seen.iter().all(|(&number, first)| server.post("/decide", &request(number)) == first.0)
    );
    let total = seen.values().map(|it| it.1).sum::<f64>();
    assert_eq!(
        (&report["total_rows"], number(&report, "reward")),
        (&json!(count), total / count as f64)
    );
    folder.write("served", server.get("/model"));
    // Late rewards may come in a run, and `fit` then shuffles. Its running mean rounds differently, so count the rewards.
    let fitted = folder.json("bandit fit state");
    assert_eq!(fitted["total_rows"], count);
    for policy in [fitted, folder.json("inspect served")] {
        assert_eq!((number(&policy, "mean_reward") * count as f64).round(), total);
    }
}

#[test]
fn a_full_disk_refuses_lessons_and_predictions_go_on() {
    let (folder, mut shell) = (shop(), Command::new("sh"));
    shell.current_dir(&folder.0).args([
        "-c",
        r#"ulimit -f 2000; exec "$0" serve m --state state --port 0"#,
        PROGRAM,
    ]);
    let server = Server::of(shell);
    let learned =
        (0..2000).position(|it| server.try_post("/learn", &lesson(it)).unwrap().0 != 200).unwrap();
    server.assert_refuses("/learn", &lesson(learned), 503, "cannot be read or written");
    let (model, request) = (server.get("/model"), json!({"rows": [sale(0)]}));
    let prediction = server.post("/predict", &request);
    drop(server);
    let restarted = Server::start(&folder, "--state state");
    assert!(restarted.get("/model") == model && restarted.post("/predict", &request) == prediction);
    assert_eq!(restarted.report()["total_rows"], 600 + 40 * learned);
}

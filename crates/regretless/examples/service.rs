//! A model in service. Several threads answer requests from a frozen predictor, while one learns
//! from labels that come late and publishes new predictors. It saves, restarts and carries on.

use std::collections::VecDeque;
use std::error::Error;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, RwLock};
use std::thread;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use regretless::models::{Model, Predictor, Record, Settings, Value};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const SERVERS: u64 = 3;
const REQUESTS_PER_SERVER: usize = 4000;
/// A label arrives after its server has answered this many more requests.
const DELAY: usize = 100;
/// A new predictor is published after this many labels.
const PERIOD: u64 = 250;

/// A visit to a shop, and whether it ends in a sale.
struct Visit {
    fields: [(&'static str, Value<'static>); 2],
    buys: bool,
}

impl Visit {
    fn draw(random: &mut Xoshiro256PlusPlus) -> Self {
        let (town, pull) =
            [("Graz", 1.5), ("Linz", 0.0), ("Wien", -1.5)][random.random_range(0..3)];
        let price: f64 = random.random_range(20.0..180.0);
        let margin = pull + (100.0 - price) / 25.0;
        let buys = random.random_bool(1.0 / (1.0 + (-margin).exp()));
        Self { fields: [("town", town.into()), ("price", price.into())], buys }
    }
}

/// The latest predictor. The lock is held only to copy or replace the pointer.
struct Published(RwLock<Arc<Predictor>>);

impl Published {
    fn get(&self) -> Arc<Predictor> {
        Arc::clone(&self.0.read().expect("no holder of the lock panics"))
    }

    fn set(&self, predictor: Predictor) {
        *self.0.write().expect("no holder of the lock panics") = Arc::new(predictor);
    }
}

/// Answers requests, and returns the mean log loss of its answers.
fn serve(seed: u64, published: &Published, labels: &SyncSender<Visit>) -> Result<f64> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let (mut waiting, mut loss) = (VecDeque::new(), 0.0);
    for _ in 0..REQUESTS_PER_SERVER {
        let visit = Visit::draw(&mut random);
        let chance = published.get().predict_one(Record::named(&visit.fields))?;
        loss -= if visit.buys { chance } else { 1.0 - chance }.ln();
        waiting.push_back(visit);
        if let Some(labelled) = (waiting.len() > DELAY).then(|| waiting.pop_front()).flatten() {
            labels.send(labelled)?;
        }
    }
    waiting.into_iter().try_for_each(|visit| labels.send(visit))?;
    Ok(loss / REQUESTS_PER_SERVER as f64)
}

/// Learns from labels until every server has stopped.
fn learn(model: &mut Model, labels: Receiver<Visit>, published: &Published) -> Result<()> {
    for visit in labels {
        model.learn_one(Record::named(&visit.fields).with_label(visit.buys))?;
        if model.rows().is_multiple_of(PERIOD) {
            published.set(model.predictor());
        }
    }
    Ok(())
}

/// Runs the service for a day, and returns the mean loss of what it served.
fn run_day(day: u64, model: &mut Model) -> Result<f64> {
    let published = &Published(RwLock::new(Arc::new(model.predictor())));
    let (sender, labels) = mpsc::sync_channel(DELAY);
    thread::scope(|scope| {
        let start = move |server| {
            let sender = sender.clone();
            scope.spawn(move || serve(day * SERVERS + server, published, &sender))
        };
        let servers: Vec<_> = (0..SERVERS).map(start).collect();
        learn(model, labels, published)?;
        let losses = servers.into_iter().map(|server| server.join().expect("no server panics"));
        Ok(losses.sum::<Result<f64>>()? / SERVERS as f64)
    })
}

/// The model's rows and the served loss on each of three days, with a restart between them.
fn days() -> Result<Vec<(u64, f64)>> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("shop.model");
    Model::new(Settings::new())?.save(&path)?;
    let day = |number| {
        let mut model = Model::load(&path)?;
        let loss = run_day(number, &mut model)?;
        model.save(&path)?;
        Ok((model.rows(), loss))
    };
    (0..3).map(day).collect()
}

fn main() -> Result<()> {
    println!("a coin's loss is {:.3}", 2f64.ln());
    for (day, (rows, loss)) in (1..).zip(days()?) {
        println!("day {day}: served a loss of {loss:.3}; saved after {rows} rows");
    }
    Ok(())
}

#[test]
fn it_carries_on_after_each_restart() -> Result<()> {
    let days = days()?;
    assert_eq!(days.iter().map(|day| day.0).collect::<Vec<_>>(), [12_000, 24_000, 36_000]);
    assert!(days[1..].iter().all(|day| day.1 < 0.45), "{days:?}");
    Ok(())
}

//! A warm model takes rows with no allocation. The counting allocator would slow other tests.

use regretless_data::Layout;
use regretless_models::{Method, Model, Objective, Predictor, Record, Settings, Value};

#[test]
fn warm_rows_allocate_nothing() {
    let numbers: Vec<_> =
        (0..200).map(|row| [1.0, 2.0, 3.0].map(|it| (it * f64::from(row)).sin())).collect();
    let field = |row: usize| {
        let size = if row % 7 == 3 { Value::Missing } else { numbers[row][0].into() };
        [("size", size), ("town", ["Graz", "Linz", "Wels"][row % 3].into())]
    };
    let fields: Vec<_> = (0..numbers.len()).map(field).collect();
    let named: Vec<_> = fields.iter().map(|fields| Record::named(fields)).collect();
    let dense = numbers.iter().map(|values| Record::dense(values)).collect();
    let sparse = numbers.iter().map(|values| Record::sparse(&[0, 5, 9], values)).collect();
    let hashed = Settings::new().with_layout(Layout::new().with_bits(8).unwrap());
    let (adagrad, softmax) = (
        Settings::new().with_method(Method::Adagrad),
        Settings::new().with_objective(Objective::Softmax),
    );
    for records in [named, dense, sparse] {
        for settings in [Settings::new(), hashed.clone(), adagrad.clone(), softmax.clone()] {
            let (mut model, mut chances) = (Model::new(settings).unwrap(), Vec::new());
            let labelled = || {
                records
                    .iter()
                    .zip([true, false].into_iter().cycle())
                    .map(|(it, label)| it.with_label(label))
            };
            model.learn_many(labelled()).unwrap();
            let mut play = |model: &mut Model, predictor: &Predictor| {
                for record in labelled() {
                    model.learn_one(record).unwrap();
                    if model.classes().is_empty() {
                        model.predict_one(record).unwrap();
                        predictor.predict_one(record).unwrap();
                    } else {
                        model.probabilities_one(record, &mut chances).unwrap();
                        predictor.probabilities_one(record, &mut chances).unwrap();
                    }
                }
            };
            let predictor = model.predictor();
            play(&mut model, &predictor);
            assert_eq!(allocation_counter::measure(|| play(&mut model, &predictor)).count_total, 0);
        }
    }
}

use regretless_data::Table;

use crate::support::source;

#[test]
fn the_header_is_optional() {
    for (text, columns) in [("a,b\n1.5,2\n3,4", ["a", "b"]), ("1.5,2\n3,4", ["1", "2"])] {
        let table = Table::read(source(text)).unwrap();
        assert_eq!(table.columns(), columns);
        assert_eq!(table.rows().collect::<Vec<_>>(), [[1.5, 2.0], [3.0, 4.0]]);
    }
}

#[test]
fn dates_are_set_aside_even_without_a_header() {
    let table = Table::read(source("2024-01-02,1.5\n2024-01-03,2")).unwrap();
    assert_eq!(table.set_aside(), ["1"]);
    assert_eq!(table.rows().collect::<Vec<_>>(), [[1.5], [2.0]]);
}

#[test]
fn holes_and_poison_are_refused() {
    for cell in ["", "NaN", "inf", "x"] {
        let error = Table::read(source(format!("a,b\n1,2\n{cell},3\n4,5"))).unwrap_err();
        assert!(error.to_string().starts_with("input, line 3: column `a`"), "{error}");
    }
    for text in ["", "a,b\nx,y"] {
        assert!(Table::read(source(text)).unwrap_err().to_string().contains("no column"));
    }
}

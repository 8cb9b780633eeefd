//! Lines text up in columns.

/// A longer cell pushes the rest of its own row aside, and no other.
const MAX_WIDTH: usize = 48;

/// A titled table after an empty line, without the columns that are empty; nothing if it has no rows.
pub fn table<const N: usize>(title: &str, heading: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: Vec<[String; N]> = std::iter::once(heading.map(String::from)).chain(rows).collect();
    if rows.len() == 1 {
        return String::new();
    }
    let filled = (0..N).filter(|&column| rows[1..].iter().any(|row| !row[column].is_empty()));
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(MAX_WIDTH);
    let columns: Vec<(usize, usize)> = filled.map(|column| (column, width(column))).collect();
    let mut text = format!("\n{title}\n");
    for row in &rows {
        let line: String = columns.iter().map(|&(column, width)| format!("  {:width$}", row[column])).collect();
        text += line.trim_end();
        text += if line.trim_end().is_empty() { "" } else { "\n" };
    }
    text
}

/// The items with commas between them.
pub fn join<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// The value, or `fallback`.
pub fn or(value: Option<impl ToString>, fallback: &str) -> String {
    value.map_or(fallback.into(), |value| value.to_string())
}

/// The word, if it applies.
pub fn when(applies: bool, word: &str) -> Option<String> {
    applies.then(|| word.into())
}

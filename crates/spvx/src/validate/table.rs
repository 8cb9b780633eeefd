//! The row that says how an opcode is checked, and the tables that are built from rows at compile time.

use super::report::Check;
use super::signature::{self, Want};
use super::site::Site;
use super::stages::StageLimit;
use super::structure::Marks;

/// Pairs of instructions and their row, as in `table!(Op: FAdd | FSub => row, ...)`.
macro_rules! table {
    ($set:ident: $($($name:ident)|+ => $row:expr,)+) => {
        &[$((&[$(crate::spirv::$set::$name.0 as u32),+], $row)),+]
    };
}

pub type Table = &'static [(&'static [u32], Row)];

#[derive(Clone, Copy)]
pub struct Row {
    result: Option<Want>,
    operands: &'static [Want],
    rule: Option<fn(&Site) -> Check>,
    stages: Option<&'static StageLimit>,
    /// The sorts of id, beyond plain values, that the instruction may refer to.
    pub takes: Marks,
}

/// For an instruction of which only the shape, the ids and the capabilities are checked.
pub const UNCHECKED: Row = Row { result: None, operands: &[], rule: None, stages: None, takes: Marks::NONE };

/// An instruction with a result.
pub const fn gives(result: Want, operands: &'static [Want]) -> Row {
    Row { result: Some(result), operands, ..UNCHECKED }
}

/// An instruction whose result, if it has one, may be of any type.
pub const fn needs(operands: &'static [Want]) -> Row {
    Row { operands, ..UNCHECKED }
}

pub const fn rule(rule: fn(&Site) -> Check) -> Row {
    UNCHECKED.then(rule)
}

impl Row {
    /// Adds a rule that runs once the signature holds.
    pub const fn then(self, rule: fn(&Site) -> Check) -> Row {
        Row { rule: Some(rule), ..self }
    }

    pub const fn only_in(self, stages: &'static StageLimit) -> Row {
        Row { stages: Some(stages), ..self }
    }

    pub const fn taking(self, marks: Marks) -> Row {
        Row { takes: self.takes.or(marks), ..self }
    }

    /// Lets operands be logical pointers.
    pub const fn with_pointers(self) -> Row {
        self.taking(Marks::POINTER)
    }

    /// Checks an instruction whose first operand is at word `first`.
    #[inline(always)]
    pub fn check(&self, s: &Site, first: usize) -> Check {
        if let Some(stages) = self.stages {
            s.limit_stages(stages);
        }
        if let Some(result) = &self.result {
            result.check(s, 1, first)?;
        }
        signature::check_operands(s, self.operands, first)?;
        self.rule.map_or(Ok(()), |rule| rule(s))
    }
}

/// Rows by instruction number. `ROWS` and `NUMBERS` come from [`count_rows`] and [`count_numbers`].
pub struct Dispatch<const ROWS: usize, const NUMBERS: usize> {
    /// Row 0 is for what no table lists.
    rows: [Row; ROWS],
    places: [u16; NUMBERS],
}

macro_rules! dispatch {
    ($name:ident = $tables:expr) => {
        static $name: crate::validate::table::Dispatch<
            { crate::validate::table::count_rows($tables) },
            { crate::validate::table::count_numbers($tables) },
        > = crate::validate::table::Dispatch::new($tables);
    };
}

impl<const ROWS: usize, const NUMBERS: usize> Dispatch<ROWS, NUMBERS> {
    pub const fn new(mut tables: &[Table]) -> Self {
        let mut dispatch = Dispatch { rows: [UNCHECKED; ROWS], places: [0; NUMBERS] };
        let mut place = 0;
        while let [table, later @ ..] = tables {
            let mut table = *table;
            while let [(numbers, row), rest @ ..] = table {
                place += 1;
                dispatch.rows[place] = *row;
                let mut numbers = *numbers;
                while let [number, others @ ..] = numbers {
                    assert!(dispatch.places[*number as usize] == 0, "an instruction has two rows");
                    dispatch.places[*number as usize] = place as u16;
                    numbers = others;
                }
                table = rest;
            }
            tables = later;
        }
        dispatch
    }

    #[inline(always)]
    pub const fn get(&self, number: u32) -> Option<&Row> {
        let place = if (number as usize) < NUMBERS { self.places[number as usize] as usize } else { 0 };
        if place != 0 && place < ROWS { Some(&self.rows[place]) } else { None }
    }
}

pub const fn count_rows(tables: &[Table]) -> usize {
    match tables {
        [first, rest @ ..] => first.len() + count_rows(rest),
        [] => 1,
    }
}

pub const fn count_numbers(mut tables: &[Table]) -> usize {
    let mut count = 0;
    while let [table, later @ ..] = tables {
        let mut table = *table;
        while let [(numbers, _), rest @ ..] = table {
            let mut numbers = *numbers;
            while let [number, others @ ..] = numbers {
                count = if *number as usize >= count { *number as usize + 1 } else { count };
                numbers = others;
            }
            table = rest;
        }
        tables = later;
    }
    count
}

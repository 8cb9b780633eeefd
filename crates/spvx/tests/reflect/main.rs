//! Tests of constant evaluation and reflection.

mod evaluate;

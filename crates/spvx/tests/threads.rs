//! A thread keeps buffers from one module for the next. No result may depend on that.

use spvx::binary::Module;
use spvx::reflect::Reflection;
use spvx::validate::validate;
use std::cell::Cell;
use std::sync::mpsc::{Sender, channel};

const SHADERS: [&str; 2] = [include_str!("../../../examples/tint.spvasm"), include_str!("transform/kitchen.spvasm")];

fn results(text: &str) -> String {
    let module: Module = spvx::text::assemble(text, &Default::default()).unwrap();
    format!("{:?} {:?}", validate(&module, &Default::default()), Reflection::new(&module))
}

#[test]
fn earlier_modules_leave_no_trace() {
    let alone = SHADERS.map(|text| std::thread::spawn(|| results(text)).join().unwrap());
    assert_ne!(alone[0], alone[1]);
    for index in [0, 1, 0, 0, 1] {
        assert_eq!(results(SHADERS[index]), alone[index]);
    }
}

/// As from a destructor of a static object in C++.
#[test]
fn a_thread_that_is_ending_gets_the_same_results() {
    struct AtExit(Sender<Option<String>>);
    impl Drop for AtExit {
        fn drop(&mut self) {
            self.0.send(std::panic::catch_unwind(|| results(SHADERS[0])).ok()).unwrap();
        }
    }
    thread_local!(static AT_EXIT: Cell<Option<AtExit>> = const { Cell::new(None) });
    let (sender, receiver) = channel();
    // What a thread makes first, it destroys last.
    let early = std::thread::spawn(|| (AT_EXIT.set(Some(AtExit(sender))), results(SHADERS[0])).1);
    assert_eq!(receiver.recv().unwrap(), Some(early.join().unwrap()));
}

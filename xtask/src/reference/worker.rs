//! Runs the reference in a child process, so that its crashes and hangs are answers like any other.
//!
//! A message is a tag byte, a 32-bit length and the data. A request's tag is the index of its job.

use super::{Answer, Library};
use crate::jobs;
use anyhow::{Context, Result};
use std::cell::RefCell;
use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(60);

thread_local!(static WORKER: RefCell<Option<Child>> = const { RefCell::new(None) });

/// The reference's answer for one of [`jobs::all`], or `None` if it crashed or hung.
pub fn ask(job: usize, input: &[u8]) -> Result<Option<Answer>> {
    WORKER.with_borrow_mut(|slot| {
        let mut worker = slot.take().map_or_else(start, Ok)?;
        let (stdin, stdout) = worker.stdin.as_mut().zip(worker.stdout.as_mut()).context("the worker has no pipes")?;
        let Ok((failed, data)) = send(stdin, u8::try_from(job)?, input).and_then(|()| receive(stdout)) else {
            worker.wait()?;
            return Ok(None);
        };
        *slot = Some(worker);
        Ok(Some(if failed == 0 { Ok(data) } else { Err(String::from_utf8_lossy(&data).into_owned()) }))
    })
}

fn start() -> Result<Child> {
    let mut command = Command::new(std::env::current_exe()?);
    let mut worker =
        command.arg("worker").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    receive(worker.stdout.as_mut().context("the worker has no pipes")?).context("the reference does not load")?;
    Ok(worker)
}

/// The child's side.
pub fn serve() -> Result<()> {
    let (library, jobs) = (Library::open()?, jobs::all());
    let (marks, watched) = mpsc::channel();
    std::thread::spawn(move || {
        while watched.recv().is_ok() {
            if watched.recv_timeout(PATIENCE).is_err() {
                std::process::abort();
            }
        }
    });
    send(&mut io::stdout(), 0, &[])?;
    while let Ok((job, input)) = receive(&mut io::stdin()) {
        marks.send(())?;
        let answer = library.run(&jobs[usize::from(job)].1, &input)?;
        marks.send(())?;
        send(&mut io::stdout(), answer.is_err().into(), &answer.unwrap_or_else(String::into_bytes))?;
    }
    Ok(())
}

fn send(pipe: &mut impl Write, tag: u8, data: &[u8]) -> io::Result<()> {
    pipe.write_all(&[&[tag][..], &(data.len() as u32).to_le_bytes(), data].concat())?;
    pipe.flush()
}

fn receive(pipe: &mut impl Read) -> io::Result<(u8, Vec<u8>)> {
    let mut head = [0; 5];
    pipe.read_exact(&mut head)?;
    let [tag, length @ ..] = head;
    let mut data = vec![0; u32::from_le_bytes(length) as usize];
    pipe.read_exact(&mut data)?;
    Ok((tag, data))
}

//! Runs compilers, side by side as far as Cargo allows.

use std::process::Command;
use std::sync::{LazyLock, mpsc};
use std::thread;

use crate::cargo;
use crate::error::{Context, Error, Result};

// SAFETY: Cargo hands a build script its jobserver's descriptors, which nothing here closes.
static JOBSERVER: LazyLock<Option<jobserver::Client>> =
    LazyLock::new(|| unsafe { jobserver::Client::from_env() });

/// What the command printed, or an error that holds its complaints.
pub(crate) fn output_of(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.output().context(format_args!("cannot run {program}"))?;
    let complaints = String::from_utf8_lossy(&output.stderr);
    if !output.status.success() {
        return Err(Error::new(format!("{program} said:\n{}", complaints.trim_end())));
    }
    // Every pass but AMD's own says that it does not know the feature that we turn off.
    complaints.lines().filter(|line| !line.contains("-real-true16")).for_each(cargo::warn);
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

pub(crate) fn run_all(mut commands: Vec<Command>) -> Result<()> {
    let Some(jobserver) = JOBSERVER.clone() else {
        return commands.iter_mut().try_for_each(|command| output_of(command).map(drop));
    };
    // `None` is the slot that this script was started in, which goes round.
    let (free, slots) = mpsc::channel();
    let lent = free.clone();
    let lender = jobserver
        .into_helper_thread(move |slot| drop(slot.map(|slot| lent.send(Some(slot)))))
        .context("cannot use Cargo's jobserver")?;
    commands.iter().for_each(|_| lender.request_token());
    let _ = free.send(None);
    thread::scope(|scope| {
        let start = |(mut command, slot): (Command, Option<jobserver::Acquired>)| {
            let free = free.clone();
            scope.spawn(move || {
                let result = output_of(&mut command);
                if slot.is_none() {
                    let _ = free.send(None);
                }
                result.map(drop)
            })
        };
        let running: Vec<_> = commands.into_iter().zip(slots).map(start).collect();
        drop(lender);
        running.into_iter().try_for_each(|job| job.join().expect("a job does not panic"))
    })
}

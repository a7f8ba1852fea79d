//! Which waits return the error for bad data on the device, and to which threads.

use std::sync::Barrier;
use std::thread;

use hipprim::{Buffer, Error, Result, Stream};
use hipprim_tests::stream;

/// Queues a gather from two items, into an output that belongs to `owner`.
fn gather(stream: &Stream, owner: &Stream, index: i32) -> Buffer<u8> {
    let (source, indices) = (stream.upload(&[5, 6]).unwrap(), stream.upload(&[0, index]).unwrap());
    let mut output = owner.zeros(2).unwrap();
    hipprim::gather(stream, &source, &indices, &mut output).unwrap();
    output
}

#[track_caller]
fn bad_index<T>(result: Result<T>) -> Option<i128> {
    match result {
        Ok(_) => None,
        Err(Error::IndexOutOfRange { index, .. }) => Some(index),
        Err(other) => panic!("{other}"),
    }
}

#[test]
fn every_kind_of_wait_returns_it_once() {
    let stream = stream();
    type Wait<'a> = &'a dyn Fn(&Buffer<u8>) -> Result<()>;
    let waits: [Wait; 7] = [
        &|_| stream.synchronize(),
        &|_| stream.record()?.synchronize(),
        &|_| stream.record().and_then(|event| event.elapsed_since(&event)).map(drop),
        &|output| output.to_vec().map(drop),
        &|output| output.slice(..0).copy_to_host(&mut []),
        &|output| hipprim::unique(&stream, output).map(drop),
        &|output| {
            let mut pinned = stream.pinned_zeros(2)?;
            output.copy_to_pinned(&mut pinned, ..)?;
            pinned.as_slice().map(drop)
        },
    ];
    for (index, wait) in (2..).zip(waits) {
        let output = gather(&stream, &stream, index);
        assert_eq!(bad_index(wait(&output)), Some(index.into()));
        assert_eq!(wait(&output), Ok(()));
        assert_eq!(gather(&stream, &stream, 1).to_vec().unwrap(), [5, 6]);
    }
}

#[test]
fn the_message_names_the_call_the_operand_and_the_cure() {
    let stream = stream();
    assert_eq!(
        gather(&stream, &stream, -1).to_vec().unwrap_err().to_string(),
        "`gather` found that `indices[1]` is -1, which is out of range for 2 items; correct it, or \
         allow it with `Gather::or` or `skip_out_of_range`"
    );
}

#[test]
fn the_first_wins_and_no_drop_or_upload_takes_it() {
    let stream = stream();
    let mut output = gather(&stream, &stream, 7);
    let mut pinned = stream.pinned_zeros(2).unwrap();
    output.copy_to_pinned(&mut pinned, ..).unwrap();
    output.copy_from_host(&[1, 2]).unwrap();
    drop((pinned, output, gather(&stream, &stream, 8)));
    stream.release_scratch().unwrap();
    assert_eq!([(); 2].map(|()| bad_index(stream.synchronize())), [Some(7), None]);
}

#[test]
fn a_wait_for_an_earlier_event_does_not_lose_it() {
    let stream = stream();
    let before = stream.record().unwrap();
    let _output = gather(&stream, &stream, 7);
    let found = [before.synchronize(), stream.synchronize()].map(bad_index);
    assert!(found == [Some(7), None] || found == [None, Some(7)], "{found:?}");
}

#[test]
fn each_thread_that_has_queued_work_gets_it_once() {
    let (stream, turn) = (stream(), Barrier::new(3));
    let waits_later = |queues: bool| {
        let _output = queues.then(|| gather(&stream, &stream, 1));
        turn.wait();
        turn.wait();
        [(); 2].map(|()| bad_index(stream.synchronize()))
    };
    thread::scope(|scope| {
        let threads = [true, false].map(|queues| scope.spawn(move || waits_later(queues)));
        turn.wait();
        let own = bad_index(gather(&stream, &stream, 7).to_vec());
        turn.wait();
        assert_eq!(own, Some(7));
        assert_eq!(threads.map(|thread| thread.join().unwrap()), [[Some(7), None], [None; 2]]);
    });
}

#[test]
fn no_thread_misses_its_own_among_others() {
    let stream = stream();
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                (0..20).for_each(|_| assert!(gather(&stream, &stream, 7).to_vec().is_err()));
            });
        }
    });
    assert_eq!(stream.synchronize(), Ok(()));
}

#[test]
fn it_follows_the_outputs_to_other_streams() {
    let [first, second, third, apart] = [(); 4].map(|()| stream());
    let (output, mut copy) = (gather(&first, &first, 7), third.zeros(2).unwrap());
    second.copy(&output, &mut copy).unwrap();
    assert_eq!(apart.synchronize(), Ok(()));
    assert_eq!(bad_index(copy.to_vec()), Some(7));
    assert_eq!(bad_index(second.synchronize()), Some(7));

    // The first stream has yet to return it, and that must not make the others return it again.
    second.copy(&output, &mut copy).unwrap();
    assert_eq!((copy.to_vec().map(drop), second.synchronize()), (Ok(()), Ok(())));
    assert_eq!([(); 2].map(|()| bad_index(first.synchronize())), [Some(7), None]);
}

#[test]
fn it_reaches_the_owner_of_an_output_even_if_its_own_stream_has_gone() {
    let owner = stream();
    let output = gather(&stream(), &owner, 7);
    let heir = stream();
    assert_eq!([(); 2].map(|()| bad_index(output.to_vec())), [Some(7), None]);
    assert_eq!(heir.synchronize(), Ok(()));
}

#[test]
fn it_does_not_reach_the_owner_of_an_input() {
    let (stream, lender) = (stream(), stream());
    let (source, indices) = (lender.upload(&[5u8]).unwrap(), lender.upload(&[7]).unwrap());
    hipprim::gather(&stream, &source, &indices.slice(..), &mut stream.zeros(1).unwrap()).unwrap();
    assert_eq!([lender, stream].map(|stream| bad_index(stream.synchronize())), [None, Some(7)]);
}

#[test]
fn it_follows_an_event() {
    let (stream, waiter) = (stream(), stream());
    let _output = gather(&stream, &stream, 7);
    waiter.wait(&stream.record().unwrap()).unwrap();
    assert_eq!([waiter, stream].map(|stream| bad_index(stream.synchronize())), [Some(7); 2]);
}

#[test]
fn it_outlives_the_wrapper_of_a_borrowed_stream() {
    let owner = stream();
    // SAFETY: the owner outlives each wrapper and its buffers.
    let wrap = || unsafe { Stream::from_raw(owner.device(), owner.as_raw()).unwrap() };
    drop(gather(&wrap(), &wrap(), 7));
    assert_eq!([(); 2].map(|()| bad_index(wrap().synchronize())), [Some(7), None]);
}

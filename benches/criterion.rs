//! `cargo bench`: every case and contender, timed with device events.

use std::time::Duration;

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use hipprim::Device;
use hipprim_bench::algorithms::cases_for;
use hipprim_bench::workload::Workload;

fn main() -> anyhow::Result<()> {
    let device = &Device::preferred()?;
    eprintln!("on {device:?}");
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(700))
        .configure_from_args();
    for case in cases_for(device) {
        let mut group = criterion.benchmark_group(format!("{}/{}", device.arch(), case.name));
        group.throughput(Throughput::Elements(case.len as u64)).sampling_mode(SamplingMode::Flat);
        // Made on first use, so that the cases which a filter leaves out cost nothing.
        let mut workload: Option<Box<dyn Workload>> = None;
        for contender in case.contenders(device) {
            group.bench_function(
                BenchmarkId::from_parameter(format!("{contender:?}").to_lowercase()),
                |bencher| {
                    let workload = workload.get_or_insert_with(|| {
                        case.checked(device).expect("the case runs, and all agree on its result")
                    });
                    bencher.iter_custom(|runs| {
                        (0..runs).map(|_| workload.time(contender).expect("the run succeeds")).sum()
                    });
                },
            );
        }
    }
    criterion.final_summary();
    Ok(())
}

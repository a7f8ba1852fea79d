//! The tuner. It runs the suites' tuning cases, sees which configs each asks for, and tries the candidates
//! that their descriptions give. It names no algorithm.

mod trials;

use std::array;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use hipprim::{Arch, Device};
use hipprim_config::config::{Reach, Sizes};
use hipprim_config::erased::AnyConfig;
use hipprim_config::knobs::Fields;
use hipprim_config::table::{Row, Section, Table};
use hipprim_config::trial::Choice;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use self::trials::{Cost, Trials};
use crate::cases::Case;
use crate::{algorithms, model};

/// Each band's first length, and the length that stands for it.
const BANDS: [(u64, usize); 5] =
    [(0, 1 << 12), (1 << 14, 1 << 16), (1 << 18, 1 << 20), (1 << 22, 1 << 24), (1 << 26, 1 << 28)];

/// A simulated call takes seconds for each million items, so longer ones are ranked by this many.
const LONGEST_MODELLED: usize = 1 << 20;

/// Times candidate configs on the device that HIPPRIM_DEVICE names, checks their results, and
/// writes the fastest as a file for HIPPRIM_TUNING. Under `ci/gfxsim/run --time` it ranks them by
/// modelled time.
#[derive(clap::Parser)]
pub struct Options {
    /// The tuning file to write.
    pub output: PathBuf,
    /// A tuning file whose other rows are to be written too.
    #[arg(long)]
    pub over: Option<PathBuf>,
    /// Tunes no length above this. Longer calls keep their defaults.
    #[arg(long, default_value_t = 1 << 28)]
    max_len: usize,
    /// Milliseconds of timing for each candidate.
    #[arg(long, default_value_t = 8)]
    budget: u64,
    /// Tunes only these sections, such as `reduce,select`.
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// Prints each candidate's time.
    #[arg(long)]
    verbose: bool,
}

/// One config for one pair of sizes, and the tuning case that judges it.
struct Subject {
    config: &'static AnyConfig,
    sizes: Sizes,
    case: usize,
    /// One for each band. They start as the defaults.
    best: [Fields; BANDS.len()],
}

impl Subject {
    fn choice(&self, fields: Fields) -> Choice {
        Choice { section: self.config.section, sizes: self.sizes, fields }
    }

    fn threshold_at(&self, len: u64) -> Choice {
        self.choice(array::from_fn(|place| if place == 0 { len } else { 0 }))
    }

    fn rows(&self) -> Vec<Row> {
        let row = |(fields, (from_len, _)): (&Fields, (u64, usize))| {
            let knobs = array::from_fn(|place| self.config.knobs.get(place).map(|_| fields[place]));
            Row { sizes: self.sizes, from_len, on_request: false, knobs }
        };
        let mut rows = Vec::from_iter(self.best.iter().zip(BANDS).map(row));
        rows.dedup_by_key(|row| row.knobs);
        rows
    }
}

pub struct Tuner<'a> {
    options: &'a Options,
    device: &'a Device,
    arch: &'a Arch,
    table: &'static Table,
    /// The longest input that it runs.
    longest: usize,
    progress: ProgressBar,
}

fn tuning_cases(len: usize) -> Vec<Case> {
    algorithms::ALL.iter().flat_map(|suite| (suite.for_tuning)(len)).collect()
}

impl<'a> Tuner<'a> {
    pub fn new(options: &'a Options, device: &'a Device) -> Result<Self> {
        ensure!(options.max_len >= BANDS[0].1, "--max-len must be at least {}", BANDS[0].1);
        let sections = Vec::from_iter(hipprim_config::algorithms::configs().map(|own| own.section));
        for name in &options.only {
            ensure!(sections.contains(&name.as_str()), "`{name}` is not one of {sections:?}");
        }
        let style = ProgressStyle::with_template("{spinner} {elapsed} {msg}")?;
        let progress =
            ProgressBar::new_spinner().with_style(style).with_finish(ProgressFinish::AndClear);
        let longest = options.max_len.min(model::card().map_or(usize::MAX, |_| LONGEST_MODELLED));
        let (arch, table) = hipprim::__private::built_table(device.arch());
        Ok(Self { options, device, arch, table, longest, progress })
    }

    /// The rows for every config that the tuning cases ask for, and that has candidates.
    pub fn sections(&self) -> Result<Vec<Section>> {
        let mut subjects = self.subjects()?;
        for subject in subjects.iter_mut().filter(|own| own.config.reach == Reach::Threshold) {
            if self.is_wanted(subject) {
                subject.best = [self.threshold(subject)?.fields; BANDS.len()];
            }
        }
        for band in
            (0..BANDS.len()).rev().filter(|&band| BANDS[band].0 <= self.options.max_len as u64)
        {
            self.tune_band(&mut subjects, band)?;
        }
        subjects.retain(|subject| self.is_wanted(subject));
        subjects.sort_by_key(|subject| (subject.sizes.key, subject.sizes.value));
        let section = |config: &AnyConfig| {
            let own = subjects.iter().filter(|subject| subject.config.section == config.section);
            Section { name: config.section, rows: own.flat_map(Subject::rows).collect() }
        };
        Ok(hipprim_config::algorithms::configs().map(section).collect())
    }

    fn is_wanted(&self, subject: &Subject) -> bool {
        let only = &self.options.only;
        only.is_empty() || only.iter().any(|name| name == subject.config.section)
    }

    /// Runs each case on a short input, with every threshold at 0 so that it takes its longest way.
    fn subjects(&self) -> Result<Vec<Subject>> {
        let mut subjects: Vec<Subject> = Vec::new();
        for (place, case) in tuning_cases(BANDS[0].1).iter().enumerate() {
            let mut workload = case.workload(self.device)?;
            for _ in 0..2 {
                let thresholds = subjects.iter().filter(|own| own.config.reach == Reach::Threshold);
                let lowered = Vec::from_iter(thresholds.map(|own| own.threshold_at(0)));
                for (section, sizes) in trials::asked_for(&mut *workload, &lowered)? {
                    let mut configs = hipprim_config::algorithms::configs();
                    let config =
                        configs.find(|own| own.section == section).expect("it is described");
                    let is_new = !subjects
                        .iter()
                        .any(|own| own.config.section == section && own.sizes == sizes);
                    if is_new
                        && (config.reach == Reach::Threshold
                            || (config.has_candidates)(self.arch, sizes))
                    {
                        let best = BANDS.map(|(_, len)| {
                            (config.default)(self.table, self.arch, sizes, len as u64)
                        });
                        subjects.push(Subject { config, sizes, case: place, best });
                    }
                }
            }
        }
        Ok(subjects)
    }

    fn trials(&self, case: &Case, cost: Cost) -> Result<Trials<'_>> {
        self.progress.set_message(case.name.clone());
        Trials::new(case, self.device, cost, self.options.verbose.then_some(&self.progress))
    }

    fn cost(&self, stands_for_longer: bool) -> Cost {
        match model::card() {
            None => Cost::Timed { milliseconds: self.options.budget },
            Some(_) if stands_for_longer => Cost::Saturated,
            Some(_) => Cost::Modelled,
        }
    }

    /// Walks from the present threshold to the first power of two at which crossing it pays.
    fn threshold(&self, subject: &Subject) -> Result<Choice> {
        let case_at = |len: usize| {
            Some(tuning_cases(len).swap_remove(subject.case))
                .filter(|case| len <= self.longest && case.fits(self.device))
        };
        let pays = |case: Case| {
            let [below, above] = [u64::MAX, 0].map(|len| subject.threshold_at(len));
            anyhow::Ok(self.trials(&case, self.cost(false))?.best(&[], below, [above])? == above)
        };
        let present = subject.best[0][0];
        let mut len = (present.clamp(BANDS[0].1 as u64, 1 << 28) as usize).next_power_of_two();
        // A threshold above every length that can be run stays as it is.
        let Some(first) = case_at(len) else { return Ok(subject.threshold_at(present)) };
        if pays(first)? {
            while len > BANDS[0].1 && case_at(len / 2).map_or(Ok(false), pays)? {
                len /= 2;
            }
        } else {
            len *= 2;
            while len <= 1 << 28 && !case_at(len).map_or(Ok(true), pays)? {
                len *= 2;
            }
        }
        Ok(subject.threshold_at(len as u64))
    }

    fn tune_band(&self, subjects: &mut [Subject], band: usize) -> Result<()> {
        let len = BANDS[band].1;
        let is_sampled = model::card().is_some() && len > LONGEST_MODELLED;
        // The model's ranking of one sample serves all the long bands.
        if is_sampled
            && BANDS.get(band + 1).is_some_and(|&(from, _)| from <= self.options.max_len as u64)
        {
            subjects.iter_mut().for_each(|own| own.best[band] = own.best[band + 1]);
            return Ok(());
        }
        // A call must take the method that it will take at the band's length, whatever length is run.
        let thresholds = subjects.iter().filter(|own| own.config.reach == Reach::Threshold);
        let methods =
            Vec::from_iter(thresholds.map(|own| {
                own.threshold_at(if own.best[0][0] <= len as u64 { 0 } else { u64::MAX })
            }));
        for judged in subjects.chunk_by_mut(|a, b| a.case == b.case) {
            let lens = if is_sampled { [self.longest; 2] } else { [len, len / 4] };
            let mut cases = lens
                .into_iter()
                .filter(|&len| len <= self.longest)
                .map(|len| tuning_cases(len).swap_remove(judged[0].case));
            let Some(case) = cases.find(|case| case.fits(self.device)) else { continue };
            let shapes = Vec::from_iter(
                judged
                    .iter_mut()
                    .filter(|own| own.config.reach != Reach::Threshold && self.is_wanted(own)),
            );
            if shapes.is_empty() {
                continue;
            }
            let mut trials = self.trials(&case, self.cost(is_sampled))?;
            let asked = trials.asked_for(&methods)?;
            for subject in shapes {
                let mut best = subject.choice(subject.best[band]);
                if !asked.contains(&(best.section, best.sizes)) {
                    continue;
                }
                for round in 0..subject.config.rounds {
                    let others = (subject.config.challengers)(
                        &best.fields,
                        self.arch,
                        subject.sizes,
                        round,
                        len as u64,
                    );
                    best = trials.best(
                        &methods,
                        best,
                        others.into_iter().map(|own| subject.choice(own)),
                    )?;
                    self.progress.tick();
                }
                // In a tie, a band takes the next longer band's config, and the longest its default.
                let holder = subject.choice(subject.best[(band + 1).min(BANDS.len() - 1)]);
                subject.best[band] = trials.better(&methods, holder, best)?.fields;
            }
        }
        Ok(())
    }
}

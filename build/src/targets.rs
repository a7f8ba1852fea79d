//! Which architectures to build for.

use hipprim_config::arch::{Arch, Backend};

use crate::cargo;
use crate::error::{Context, Result};

/// An architecture, with the features (`gfx90a:xnack-`) that its compiler is told.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Target {
    pub(crate) id: String,
    pub(crate) arch: Arch,
}

pub(crate) fn parse(list: &str) -> Result<Vec<Target>> {
    let mut targets = Vec::new();
    for id in list.to_ascii_lowercase().replace([',', ';'], " ").split_whitespace() {
        let target = Target { id: id.to_owned(), arch: id.parse().context("HIPPRIM_ARCHS")? };
        if !targets.contains(&target) {
            targets.push(target);
        }
    }
    Ok(targets)
}

/// Every target in `HIPPRIM_ARCHS`.
pub(crate) fn all_named() -> Result<Vec<Target>> {
    parse(&cargo::setting("HIPPRIM_ARCHS").unwrap_or_default())
}

pub(crate) fn named(backend: Backend) -> Result<Vec<Target>> {
    Ok(all_named()?.into_iter().filter(|target| target.arch.backend() == backend).collect())
}

/// Those of this machine's `gpus` that can be built for, or with no GPUs those of the usual
/// targets. It is an error only if there are none.
pub(crate) fn buildable(
    backend: Backend,
    gpus: &[String],
    try_target: impl Fn(&Target) -> Result<()>,
) -> Result<Vec<Target>> {
    let usual = match backend {
        // gfx9-4-generic would add no card.
        Backend::Rocm => {
            "gfx906 gfx908 gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1151 gfx1201 \
             gfx9-generic gfx10-1-generic gfx10-3-generic gfx11-generic gfx12-generic"
        }
        _ => "sm_90",
    };
    let mut ids: Vec<&str> = gpus.iter().map(String::as_str).collect();
    if gpus.is_empty() {
        ids.extend(usual.split(' '));
    }
    ids.sort_unstable();
    ids.dedup();
    let (mut targets, mut refused) = (Vec::new(), Vec::new());
    for id in ids {
        let target = id.parse().map(|arch| Target { id: id.to_owned(), arch });
        match target
            .context("this machine's GPU")
            .and_then(|target| try_target(&target).map(|()| target))
        {
            Ok(target) => targets.push(target),
            Err(cause) => refused.push((id, cause)),
        }
    }
    if targets.is_empty() {
        return Err(refused.remove(0).1);
    }
    for (id, _) in refused.iter().filter(|_| !gpus.is_empty()) {
        cargo::warn(format_args!(
            "this machine's {id} gets no kernels, as hipprim or its compiler does not know it"
        ));
    }
    Ok(targets)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;

    fn ids(targets: Result<Vec<Target>>) -> Vec<String> {
        targets.unwrap().into_iter().map(|target| target.id).collect()
    }

    #[test]
    fn a_list_keeps_features_and_refuses_strangers() {
        let list = "GFX90a:xnack-,\tgfx1030;gfx1030 gfx11-generic\r\n";
        assert_eq!(ids(parse(list)), ["gfx90a:xnack-", "gfx1030", "gfx11-generic"]);
        let error = parse("gfx90a,mi300").unwrap_err().to_string();
        assert!(error.starts_with("HIPPRIM_ARCHS: `mi300` is not"), "{error}");
    }

    #[test]
    fn with_no_gpu_to_go_by_each_recent_card_gets_code() {
        let built = ids(buildable(Backend::Rocm, &[], |_| Ok(())));
        assert!(built.contains(&"gfx1151".to_owned()));
        for card in ["gfx90c", "gfx1010", "gfx1036", "gfx1101", "gfx1102", "gfx1150", "gfx1200"] {
            let generic = card.parse::<Arch>().unwrap().generic().unwrap();
            assert!(built.contains(&generic.to_owned()), "{card}");
        }
    }

    #[test]
    fn an_unknown_gpu_is_an_error_only_if_there_is_no_other() {
        let old_compiler = |target: &Target| match target.arch.family() {
            "gfx906" | "gfx1030" if !target.id.ends_with("generic") => Ok(()),
            _ => Err(Error::new("too new")),
        };
        let on = |gpus: &str| {
            let gpus: Vec<_> = gpus.split_whitespace().map(str::to_owned).collect();
            buildable(Backend::Rocm, &gpus, old_compiler)
        };
        assert_eq!(ids(on("gfx1103 gfx1030 gfx703 gfx1030")), ["gfx1030"]);
        assert_eq!(ids(on("")), ["gfx1030", "gfx906", "gfx908", "gfx90a"]);
        assert_eq!(on("gfx1103").unwrap_err().to_string(), "too new");
    }
}

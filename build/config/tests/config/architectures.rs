//! What a name says of an architecture.

use hipprim_config::arch::{Arch, Backend};

use crate::arch;

/// Its family, lanes, KiB of LDS, and whether it runs AMD's code.
fn facts(name: &str) -> (&'static str, u32, usize, bool) {
    let arch = arch(name);
    (arch.family(), arch.wave_size(), arch.lds_bytes() >> 10, arch.is_like_amd())
}

#[test]
fn amd_names_find_their_family() {
    assert_eq!(facts("gfx803"), ("gfx906", 64, 64, true));
    assert_eq!(facts("gfx941:xnack+"), ("gfx942", 64, 64, true));
    assert_eq!(facts("gfx950"), ("gfx950", 64, 160, true));
    assert_eq!(facts("gfx1012"), ("gfx1030", 32, 64, true));
    assert_eq!(facts("gfx1151"), ("gfx1100", 32, 64, true));
    assert_eq!(facts("gfx1300"), ("gfx1201", 32, 64, true));
    assert_eq!(facts("gfx11-generic"), ("gfx1100", 32, 64, true));
    assert_eq!(facts("gfx9-generic"), ("gfx906", 64, 64, true));
    assert_eq!(facts("gfx9-4-generic"), ("gfx942", 64, 64, true));
    assert_eq!(facts("host"), ("host", 64, 64, false));
}

#[test]
fn nvidia_names_have_their_own_shared_memory_unless_shaped_like_amd() {
    for (version, kibibytes) in [
        (70, 64),
        (75, 64),
        (80, 163),
        (86, 99),
        (87, 163),
        (89, 99),
        (90, 227),
        (100, 227),
        (120, 99),
    ] {
        let expected = if cfg!(feature = "amd-shaped") {
            ("gfx942", 32, 64, true)
        } else {
            ("sm_90", 32, kibibytes, false)
        };
        assert_eq!(facts(&format!("sm_{version}")), expected, "sm_{version}");
    }
}

#[test]
fn some_have_a_generic_target() {
    let generics = ["gfx1151", "gfx950", "gfx90a", "sm_90"].map(|name| arch(name).generic());
    assert_eq!(generics, [Some("gfx11-generic"), Some("gfx9-4-generic"), None, None]);
}

#[test]
fn a_back_end_is_shown_as_its_feature() {
    let backends = ["host", "gfx90a", "sm_90"].map(|name| arch(name).backend());
    assert_eq!(backends, [Backend::Host, Backend::Rocm, Backend::Cuda]);
    assert_eq!(backends.map(|backend| backend.to_string()), ["host", "rocm", "cuda"]);
}

#[test]
fn other_names_are_refused() {
    for name in ["", "gfx", "gfx90", "gfx7-generic", "GFX90A", "sm_", "sm_61", "gfx9é"] {
        let error = name.parse::<Arch>().unwrap_err().to_string();
        assert!(error.starts_with(&format!("`{name}` is not an architecture")), "{error}");
    }
}

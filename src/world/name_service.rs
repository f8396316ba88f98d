//! Keeps a statically linked glibc from loading the machine's name service modules.
//!
//! `/etc/nsswitch.conf` may name modules such as `myhostname`, `resolve` or `sss`. Loading one into a static program
//! kills it with SIGSEGV, and a hook that dies lets the command run. `files` and `dns` are built in.

use std::path::PathBuf;

/// Call this before looking up a host or a user.
#[cfg(all(target_os = "linux", target_env = "gnu", target_feature = "crt-static"))]
#[allow(unsafe_code, reason = "glibc offers this only as a C function")]
pub fn use_built_in_modules() {
    use std::ffi::{c_char, c_int};

    unsafe extern "C" {
        fn __nss_configure_lookup(database: *const c_char, modules: *const c_char) -> c_int;
    }
    static DONE: std::sync::Once = std::sync::Once::new();
    DONE.call_once(|| {
        for (database, modules) in [(c"hosts", c"files dns"), (c"passwd", c"files")] {
            // SAFETY: both strings end in NUL and are static, and every look-up waits for `DONE`.
            unsafe { __nss_configure_lookup(database.as_ptr(), modules.as_ptr()) };
        }
    });
}

#[cfg(not(all(target_os = "linux", target_env = "gnu", target_feature = "crt-static")))]
pub fn use_built_in_modules() {}

/// Use this in place of `std::env::home_dir`, which looks the user up when `HOME` is not set.
pub fn home_folder() -> Option<PathBuf> {
    if std::env::var_os("HOME").is_none_or(|home| home.is_empty()) {
        use_built_in_modules();
    }
    #[allow(clippy::disallowed_methods, reason = "the look-up was made safe above")]
    std::env::home_dir()
}

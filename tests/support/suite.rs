//! Collects the tests, starts each target when its first test runs, and reports what is skipped.

use super::Target;
use libtest_mimic::{Arguments, Trial};
use std::collections::BTreeSet;
use std::process::ExitCode;
use std::sync::{Arc, LazyLock};

pub type Cases<T> = &'static [(&'static str, fn(&T))];

/// A target that starts on first use, and stops after its last test.
pub type Lazy<T> = Arc<LazyLock<T, Box<dyn FnOnce() -> T + Send>>>;

#[derive(Default)]
pub struct Suite {
    trials: Vec<Trial>,
    skips: BTreeSet<String>,
}

/// Adds tests for one target.
pub struct Group<'a, T> {
    suite: &'a mut Suite,
    name: &'a str,
    target: Lazy<T>,
    skipped: bool,
}

impl Suite {
    pub fn group<'a, T>(
        &'a mut self,
        name: &'a str,
        start: impl FnOnce() -> T + Send + 'static,
    ) -> Group<'a, T> {
        Group {
            suite: self,
            name,
            target: Arc::new(LazyLock::new(Box::new(start))),
            skipped: false,
        }
    }

    pub fn run(self, arguments: &Arguments) -> ExitCode {
        if !arguments.list {
            self.skips.iter().for_each(|skip| println!("SKIPPED {skip}"));
        }
        libtest_mimic::run(arguments, self.trials).exit_code()
    }
}

impl<T: Send + Sync + 'static> Group<'_, T> {
    /// Skips the tests added from here on, unless `available`.
    pub fn needs(mut self, available: bool, why: &str) -> Self {
        if !available && !self.skipped {
            self.suite.skips.insert(format!("on {}: {why}", self.name));
            self.skipped = true;
        }
        self
    }

    /// Adds tests that run the C programs.
    pub fn with_programs(self, add: impl FnOnce(Self) -> Self) -> Self {
        let (skipped, built) = (self.skipped, std::env::var_os("DUEQ_TEST_BUILD").is_some());
        Self { skipped, ..add(self.needs(built, "the C programs, which `make test` builds")) }
    }

    pub fn cases(self, cases: Cases<T>) -> Self {
        self.add(cases, |target| target)
    }

    /// Adds cases that take any store.
    pub fn shared(self, files: &[Cases<dyn Target>]) -> Self
    where
        T: Target,
    {
        files.iter().fold(self, |group, cases| group.add(cases, |target| target))
    }

    fn add<View: ?Sized>(self, cases: Cases<View>, view: fn(&T) -> &View) -> Self {
        for &(path, case) in cases {
            let (module, function) = path.rsplit_once("::").unwrap();
            let name =
                format!("{}::{}::{function}", self.name, module.rsplit("::").next().unwrap());
            let target = Arc::clone(&self.target);
            let run = move || {
                case(view(&target));
                Ok(())
            };
            self.suite.trials.push(Trial::test(name, run).with_ignored_flag(self.skipped));
        }
        self
    }
}

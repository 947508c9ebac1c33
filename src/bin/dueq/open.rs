//! Opens the store and its queues, creating nothing unless the command is one that creates.

use crate::arguments::{StoreArguments, Which};
use crate::text;
use anyhow::{Context, Result, bail};
use dueq::{Entry, Error, Queue, QueueOptions, Store, StoreOptions};
use std::ffi::OsStr;
use std::io::{self, IsTerminal};

pub struct Opened {
    store: Store,
    pub name: Vec<u8>,
    pub queue: Queue,
}

impl StoreArguments {
    pub fn url(&self) -> Result<&OsStr> {
        self.url.as_deref().context("no store: set DUEQ_URL, or pass --url")
    }

    pub fn for_changing(&self) -> StoreOptions {
        StoreOptions {
            create: false,
            relaxed: self.relaxed,
            timeout: self.timeout,
            ..StoreOptions::default()
        }
    }

    pub fn for_creating(&self) -> StoreOptions {
        StoreOptions { create: true, ..self.for_changing() }
    }

    /// Looking needs no durability, and must not upgrade a store that older services still use.
    pub fn for_looking(&self) -> StoreOptions {
        StoreOptions { relaxed: true, upgrade: false, ..self.for_changing() }
    }

    pub fn open(&self, options: &StoreOptions) -> Result<Store> {
        Ok(Store::open(self.url()?, options)?)
    }

    pub fn look(&self, name: &OsStr) -> Result<Opened> {
        Opened::new(&self.open(&self.for_looking())?, name.as_encoded_bytes())
    }

    pub fn create(&self, name: &OsStr) -> Result<Opened> {
        Opened::new(&self.open(&self.for_creating())?, name.as_encoded_bytes())
    }

    /// For a change that would succeed on a mistyped name too, and so seem to have worked.
    pub fn control(&self, name: &OsStr) -> Result<Queue> {
        let opened = self.change(name)?;
        opened.check_exists().map(|()| opened.queue)
    }

    pub fn change(&self, name: &OsStr) -> Result<Opened> {
        Opened::new(&self.open(&self.for_changing())?, name.as_encoded_bytes())
    }
}

impl Opened {
    pub fn new(store: &Store, name: &[u8]) -> Result<Self> {
        // An operator's receive must never be the attempt that kills a message.
        let options =
            QueueOptions { max_attempts: QueueOptions::UNLIMITED, ..QueueOptions::default() };
        Ok(Self {
            store: store.clone(),
            name: name.to_vec(),
            queue: Queue::open(store, name, &options)?,
        })
    }

    pub fn exists(&self) -> Result<bool> {
        Ok(self.store.queues()?.contains(&self.name))
    }

    /// Call this on finding nothing, to tell an empty queue from a mistyped name.
    pub fn check_exists(&self) -> Result<()> {
        if !self.exists()? {
            bail!("no queue is named \"{}\": `dueq queues` lists them", text::escape(&self.name));
        }
        Ok(())
    }

    /// Makes a call that creates the queue if it is missing.
    pub fn telling_if_new(&self, call: impl FnOnce(&Queue) -> dueq::Result<()>) -> Result<()> {
        // Listing the queues can be slow, so scripts go without.
        let is_new = io::stderr().is_terminal() && !self.exists()?;
        call(&self.queue)?;
        if is_new {
            text::tell(&format!("created the queue {}", text::escape(&self.name)));
        }
        Ok(())
    }

    pub fn checked<T>(&self, result: dueq::Result<T>) -> Result<T> {
        if matches!(result, Err(Error::NotFound | Error::Empty)) {
            self.check_exists()?;
        }
        Ok(result?)
    }

    pub fn find(&self, which: &Which) -> Result<Entry> {
        self.checked(match &which.key {
            Some(key) => self.queue.find_key(key.as_encoded_bytes()),
            None => self.queue.find_id(which.id.unwrap_or_default()),
        })
    }
}

impl Which {
    pub fn is_given(&self) -> bool {
        self.key.is_some() || self.id.is_some()
    }
}

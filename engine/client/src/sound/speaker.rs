//! The thread that owns the sound device, so that no frame waits for it or for a file.

use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use bartizan_platform::{IS_BROWSER, log};
use bartizan_rules::Rules;
use kira::{AudioManager, DefaultBackend};

use super::Noise;
use super::mixer::Mixer;

/// The longest that the music goes unattended.
const WATCH: Duration = Duration::from_millis(250);

enum Request {
    Rules(Arc<Rules>),
    Volumes([f32; 3]),
    Play(Noise),
}

/// The device's side of a [`Speaker`].
struct Desk {
    mixer: Mixer<DefaultBackend>,
    inbox: mpsc::Receiver<Request>,
    warn: mpsc::Sender<String>,
}

pub(crate) struct Speaker {
    requests: mpsc::Sender<Request>,
    pub(crate) warnings: mpsc::Receiver<String>,
    /// With no threads it is here, and is tended in each frame.
    desk: Option<Desk>,
    /// What the desk has been told.
    rules: Arc<Rules>,
    volumes: [f32; 3],
}

/// Asked for a device that is not there, ALSA prints a screenful of errors.
fn may_have_a_device() -> bool {
    let within = |variable, file| {
        std::env::var_os(variable).is_some_and(|it| Path::new(&it).join(file).exists())
    };
    !cfg!(target_os = "linux")
        || ["/dev/snd", "/etc/asound.conf"].iter().any(|path| Path::new(path).exists())
        || ["PULSE_SERVER", "ALSA_CONFIG_PATH"].iter().any(|it| std::env::var_os(it).is_some())
        || within("XDG_RUNTIME_DIR", "pipewire-0")
        || within("XDG_RUNTIME_DIR", "pulse")
        || within("HOME", ".asoundrc")
}

impl Speaker {
    /// With no sound device it says so, once, and is silent.
    pub(crate) fn start(rules: &Arc<Rules>) -> Self {
        let ((requests, inbox), (warn, warnings)) = (mpsc::channel(), mpsc::channel());
        let first = rules.clone();
        let open = move || {
            let manager = AudioManager::<DefaultBackend>::new(Default::default());
            let manager = manager.inspect_err(|cause| log!("playing without sound: {cause}"));
            Some(Desk { mixer: Mixer::new(manager.ok()?, first), inbox, warn })
        };
        let mut desk = None;
        if IS_BROWSER {
            desk = open();
        } else if may_have_a_device() {
            std::thread::Builder::new().name("sound".into()).spawn(|| open().map(Desk::serve)).ok();
        } else {
            log!("playing without sound: there is no sound device");
        }
        Self { requests, warnings, desk, rules: rules.clone(), volumes: [0.0; 3] }
    }

    /// `volumes` are those of the channels, in their order.
    pub(crate) fn play(
        &mut self,
        rules: &Arc<Rules>,
        volumes: [f32; 3],
        noises: impl Iterator<Item = Noise>,
    ) {
        let reloaded = !Arc::ptr_eq(&std::mem::replace(&mut self.rules, rules.clone()), rules);
        let turned = std::mem::replace(&mut self.volumes, volumes) != volumes;
        let changes = [
            reloaded.then(|| Request::Rules(rules.clone())),
            turned.then_some(Request::Volumes(volumes)),
        ];
        for request in changes.into_iter().flatten().chain(noises.map(Request::Play)) {
            self.requests.send(request).ok();
        }
        if let Some(desk) = &mut self.desk {
            while let Ok(request) = desk.inbox.try_recv() {
                desk.heed(request);
            }
            desk.tend();
        }
    }
}

impl Desk {
    fn heed(&mut self, request: Request) {
        match request {
            Request::Rules(rules) => self.mixer.reload(rules),
            Request::Volumes(volumes) => self.mixer.set_volumes(volumes),
            Request::Play(noise) => self.mixer.play(&noise),
        }
    }

    fn tend(&mut self) {
        self.mixer.tend_music();
        self.mixer.warnings.drain(..).for_each(|warning| drop(self.warn.send(warning)));
    }

    fn serve(mut self) {
        loop {
            match self.inbox.recv_timeout(WATCH) {
                Ok(request) => self.heed(request),
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                Err(mpsc::RecvTimeoutError::Disconnected) => return,
            }
            self.tend();
        }
    }
}

//! The short shake that tells a finger that it has held long enough.

/// Shakes a phone briefly. Anything else stays still.
pub fn buzz() {
    #[cfg(target_family = "wasm")]
    crate::browser::tell("buzz", "");
    #[cfg(target_os = "android")]
    android().unwrap_or_else(|cause| crate::log!("cannot vibrate: {cause}"));
    #[cfg(target_os = "ios")]
    if let Some(main_thread) = objc2::MainThreadMarker::new() {
        objc2_ui_kit::UISelectionFeedbackGenerator::new(main_thread).selectionChanged();
    }
}

#[cfg(target_os = "android")]
#[allow(unsafe_code, reason = "Java is only to be reached through raw pointers")]
fn android() -> jni::errors::Result<()> {
    use jni::objects::{JObject, JValue};
    use jni::{jni_sig, jni_str};

    const MILLISECONDS: i64 = 20;
    let context = ndk_context::android_context();
    // SAFETY: the activity's glue sets both pointers before `android_main`, and keeps them valid.
    let machine = unsafe { jni::JavaVM::from_raw(context.vm().cast()) };
    machine.attach_current_thread(|java| {
        // SAFETY: as above. It is a global reference, which dropping a `JObject` does not free.
        let app = unsafe { JObject::from_raw(java, context.context().cast()) };
        let name = java.new_string("vibrator")?;
        let (find, takes) =
            (jni_str!("getSystemService"), jni_sig!("(Ljava/lang/String;)Ljava/lang/Object;"));
        let vibrator = java.call_method(&app, find, takes, &[JValue::Object(&name)])?.l()?;
        let length = [JValue::Long(MILLISECONDS)];
        java.call_method(&vibrator, jni_str!("vibrate"), jni_sig!("(J)V"), &length).map(drop)
    })
}

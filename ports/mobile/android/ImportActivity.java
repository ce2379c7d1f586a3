package org.bartizan.game;

import android.app.Activity;
import android.app.NativeActivity;
import android.content.Intent;
import android.database.Cursor;
import android.net.Uri;
import android.os.Bundle;
import android.provider.DocumentsContract;
import android.provider.DocumentsContract.Document;
import android.view.Gravity;
import android.widget.TextView;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;

/** Copies a folder that the user picks to where the game looks for one. The game checks it. */
public final class ImportActivity extends Activity {
    /** As in `ports/mobile/src/lib.rs`. */
    private static final String INBOX = "Bartizan-data";
    private static final String[] COLUMNS = {
        Document.COLUMN_DOCUMENT_ID, Document.COLUMN_DISPLAY_NAME, Document.COLUMN_MIME_TYPE
    };

    private TextView status;

    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        status = new TextView(this);
        status.setGravity(Gravity.CENTER);
        setContentView(status);
        if (saved == null) {
            startActivityForResult(new Intent(Intent.ACTION_OPEN_DOCUMENT_TREE), 0);
        }
    }

    @Override
    protected void onActivityResult(int request, int result, Intent choice) {
        if (result != RESULT_OK || choice == null) {
            finish();
            return;
        }
        new Thread(() -> bring(choice.getData())).start();
    }

    private void bring(Uri tree) {
        File external = getExternalFilesDir(null);
        File home = external != null ? external : getFilesDir();
        File staged = new File(home, ".importing");
        File inbox = new File(home, INBOX);
        try {
            remove(staged);
            copy(tree, DocumentsContract.getTreeDocumentId(tree), staged);
            remove(inbox);
            Files.move(staged.toPath(), inbox.toPath());
            startActivity(new Intent(this, NativeActivity.class));
            finish();
        } catch (IOException | RuntimeException cause) {
            remove(staged);
            show("The folder could not be copied: " + cause);
        }
    }

    private void copy(Uri tree, String folder, File to) throws IOException {
        Files.createDirectories(to.toPath());
        Uri children = DocumentsContract.buildChildDocumentsUriUsingTree(tree, folder);
        try (Cursor rows = getContentResolver().query(children, COLUMNS, null, null, null)) {
            while (rows != null && rows.moveToNext()) {
                String id = rows.getString(0);
                String name = rows.getString(1);
                // The name is another app's word, and must not lead out of the folder.
                if (name.startsWith(".") || name.contains("/")) {
                    continue;
                }
                if (Document.MIME_TYPE_DIR.equals(rows.getString(2))) {
                    copy(tree, id, new File(to, name));
                    continue;
                }
                show("Copying " + name);
                Uri file = DocumentsContract.buildDocumentUriUsingTree(tree, id);
                try (InputStream bytes = getContentResolver().openInputStream(file)) {
                    Files.copy(bytes, new File(to, name).toPath());
                }
            }
        }
    }

    private void show(String text) {
        runOnUiThread(() -> status.setText(text));
    }

    private static void remove(File file) {
        File[] inside = file.listFiles();
        for (File each : inside != null ? inside : new File[0]) {
            remove(each);
        }
        file.delete();
    }
}

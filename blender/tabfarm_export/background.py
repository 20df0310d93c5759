"""What the add-on's operators share: each waits for a second Blender, without blocking this one."""
from .launch import ExportError

POLL_SECONDS = 0.25


class InBackground:
    """An operator gives `start`, which returns a `Task`, and `succeed`, which takes that task's result."""

    # A script's call skips `invoke`, and blocks until the task is done.
    waits = True
    is_busy = False

    @classmethod
    def poll(cls, _context):
        # If two ran at once, the older could finish last.
        cls.poll_message_set("It is already running")
        return not cls.is_busy

    def execute(self, context):
        try:
            self.task = self.start(context)
        except ExportError as error:
            return self.fail(error)
        if self.waits:
            return self.finish(context)
        self.timer = context.window_manager.event_timer_add(POLL_SECONDS, window=context.window)
        context.window_manager.modal_handler_add(self)
        type(self).is_busy = True
        return {"RUNNING_MODAL"}

    def modal(self, context, event):
        if event.type == "ESC":
            self.cancel(context)
            self.report({"INFO"}, self.on_cancel)
            return {"CANCELLED"}
        if event.type != "TIMER":
            return {"PASS_THROUGH"}
        if self.task.is_running():
            context.workspace.status_text_set(f"Tabfarm: {self.task.progress()} (Esc cancels)")
            return {"PASS_THROUGH"}
        self.stop_watching(context)
        return self.finish(context)

    def cancel(self, context):
        # Blender also calls this when the file browser is closed, before there is a task.
        if hasattr(self, "timer"):
            self.stop_watching(context)
            self.task.cancel()

    def stop_watching(self, context):
        type(self).is_busy = False
        context.window_manager.event_timer_remove(self.timer)
        if context.workspace:
            context.workspace.status_text_set(None)

    def finish(self, context):
        try:
            self.succeed(context, self.task.finish())
        except ExportError as error:
            return self.fail(error)
        return {"FINISHED"}

    def fail(self, error):
        self.report({"ERROR"}, f"{self.on_failure}: {error}")
        return {"CANCELLED"}

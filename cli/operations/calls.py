"""One call of an operation's command: from its options to a request, and from the answer to output and files."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lightverb.api.operations import Operation
from lightverb.cli.operations.remarks import remarks
from lightverb.cli.options import OutputFormat, open_snapshot
from lightverb.cli.output import print_answer, print_rows, say
from lightverb.warehouse.drafts import refuse_to_overwrite, write_file
from lightverb.warehouse.errors import LightverbError, TooLarge

if TYPE_CHECKING:
    from lightverb.analysis.answer import Answer, Request, Stream
    from lightverb.warehouse.snapshot import Snapshot


@dataclass
class Call:
    operation: Operation
    model: type[Request]
    # Those that were not given are absent, so that they take the model's defaults.
    options: dict[str, Any]

    @property
    def form(self) -> OutputFormat:
        return self.options["form"]

    @property
    def force(self) -> bool:
        return self.options.get("force", False)

    @property
    def is_for_reading(self) -> bool:
        return self.form == "table" and "output" not in self.options

    @cached_property
    def snapshot(self) -> Snapshot:
        return open_snapshot(self.options.get("warehouse"), self.options.get("snapshot"))

    def parameters(self) -> dict[str, Any]:
        """The request's, with what the files that the options name hold."""
        from lightverb.analysis.tables.given_table import TableFile

        given = {name: value for name, value in self.options.items() if name in self.model.model_fields}
        encoding = self.options.get("encoding", "utf-8")
        given |= {name: TableFile(path, encoding) for name, path in given.items() if isinstance(path, Path)}
        if "plots" in self.model.model_fields and self.options.keys() & {"plot", "plot_folder"}:
            given["plots"] = True
        if "poles" in self.options:
            from lightverb.analysis.vectors.scales import read_poles

            if given.keys() & {"positive", "negative"}:
                raise LightverbError("Give either --poles, or --positive and --negative.")
            given |= read_poles(self.options["poles"])
        if "file" in self.options and self.operation.batch_handler:
            batch: Any = self.operation.batch_handler.model
            if others := sorted(given.keys() - batch.model_fields.keys()):
                raise LightverbError(f"--file takes every row of its table, in order. Leave out {', '.join(others)}.")
            given["items"] = batch.read_items(self.options["file"], encoding)
        return given

    def ask(self, operation: Operation | None = None, /, **more: Any) -> Any:
        self._check_files()
        corpus = self.options["corpus"] if self.operation.is_of_corpus else None
        return (operation or self.operation).ask(self.snapshot, corpus, self.parameters() | more)

    def deliver(self, answer: Answer | Stream) -> None:
        from lightverb.analysis.answer import Stream
        from lightverb.api.export import file_format, without_lines

        head = answer.head if isinstance(answer, Stream) else answer
        plots = self._plot_files(head)
        if output := self.options.get("output"):
            whole = answer.collected() if isinstance(answer, Stream) else answer
            if whole.truncated:
                raise TooLarge(f"A file cannot say that it is cut at {whole.rows.num_rows:,} rows. Ask for fewer.")
            write_file(output, file_format(output)(whole, self.operation.name), self.force)
            say(f"Wrote {whole.rows.num_rows:,} rows to {output}.")
        elif isinstance(answer, Stream):
            print_rows(answer.schema, answer.batches, self.form)
        else:
            print_answer(without_lines(answer) if self.is_for_reading else answer, self.form)
        for remark in remarks(head):
            say(remark)
        for path, drawn in plots.items():
            write_file(path, drawn, self.force)
            say(f"Wrote {path}.")

    def _check_files(self) -> None:
        """Before the work, which may be long."""
        from lightverb.api.export import file_format

        if output := self.options.get("output"):
            file_format(output)
            if self.form != "table" and not output.suffix.lower().startswith(f".{self.form}"):
                raise LightverbError("The ending of --output chooses the file's format. Leave out --format.")
            refuse_to_overwrite(output, self.force)
        if plot := self.options.get("plot"):
            endings = (".svg", ".pdf") if self.operation.has_figure else (".svg",)
            if plot.suffix.lower() not in endings:
                raise LightverbError(f"The name after --plot must end in {' or '.join(endings)}.")
            refuse_to_overwrite(plot, self.force)

    def _plot_files(self, answer: Answer) -> dict[Path, bytes]:
        files = {}
        if folder := self.options.get("plot_folder"):
            files |= {folder / f"{name}.svg": drawn.encode() for name, drawn in answer.plots.items()}
        if plot := self.options.get("plot"):
            files[plot] = self._the_plot(answer, plot.suffix.lower())
        for path in files:
            refuse_to_overwrite(path, self.force)
        return files

    def _the_plot(self, answer: Answer, ending: str) -> bytes:
        if self.operation.has_figure:
            return answer.to_pdf() if ending == ".pdf" else answer.to_svg().encode()
        if len(answer.plots) != 1:
            raise LightverbError(f"There are {len(answer.plots)} plots. Name a folder for them with --plots.")
        return next(iter(answer.plots.values())).encode()

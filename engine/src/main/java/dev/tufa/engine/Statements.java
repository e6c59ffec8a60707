package dev.tufa.engine;

import dev.tufa.sql.Name;
import dev.tufa.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends each kind of statement to the code that runs it. */
final class Statements {
    private Statements() {}

    static Result execute(Statement statement, Execution execution) {
        Transactions transactions = execution.transactions;
        if (statement instanceof Statement.Commit) {
            transactions.commit();
            return Result.DONE;
        } else if (statement instanceof Statement.Rollback) {
            transactions.rollback();
            return Result.DONE;
        }
        transactions.enter();
        if (statement instanceof Statement.Query) {
            return execution.rows(execution.plan(statement, transactions.catalog()));
        } else if (statement instanceof Statement.Explain explain) {
            return Explanation.of(explain, execution.explained());
        } else if (statement instanceof Statement.Show show) {
            return show(show.setting(), execution);
        } else if (statement instanceof Statement.Insert insert) {
            return new Result.Count(Writes.insert(insert, List.of(execution), transactions)[0]);
        } else if (statement instanceof Statement.Update update) {
            return Writes.rewrite(update, update.table(), true, execution);
        } else if (statement instanceof Statement.Delete delete) {
            return Writes.rewrite(delete, delete.table(), false, execution);
        } else if (statement instanceof Statement.CreateTableAs create) {
            return Writes.createTableAs(create, execution);
        } else if (statement instanceof Statement.CopyFrom copy) {
            return Copies.from(copy, execution);
        } else if (statement instanceof Statement.CopyTo copy) {
            return Copies.to(copy, execution);
        }
        executeCommand(statement, execution);
        return Result.DONE;
    }

    private static void executeCommand(Statement statement, Execution execution) {
        Transactions transactions = execution.transactions;
        if (statement instanceof Statement.Begin) {
            transactions.begin();
        } else if (statement instanceof Statement.Set set) {
            transactions.changeSettings(settings -> settings.with(Setting.named(set.setting()), set.value()));
        } else if (statement instanceof Statement.ResetAll) {
            transactions.changeSettings(settings -> Settings.INITIAL);
        } else if (statement instanceof Statement.Analyze analyze) {
            StatisticsStatements.analyze(analyze, execution);
        } else if (statement instanceof Statement.ExportStatistics export) {
            StatisticsStatements.export(export, execution);
        } else if (statement instanceof Statement.ImportStatistics file) {
            StatisticsStatements.adopt(file, execution);
        } else {
            transactions.change(catalog ->
                    LargeStack.call(execution.cancellation, () -> Definitions.apply(statement, catalog, execution)));
        }
    }

    private static Rows show(@Nullable Name name, Execution execution) {
        if (name == null) {
            List<List<String>> all = Setting.ALL.stream()
                    .map(setting -> List.of(setting.name(), execution.settings.show(setting)))
                    .toList();
            return Rows.ofText(List.of("name", "setting"), all);
        }
        Setting<?> setting = Setting.named(name);
        return Rows.ofText(List.of(setting.name()), List.of(List.of(execution.settings.show(setting))));
    }
}

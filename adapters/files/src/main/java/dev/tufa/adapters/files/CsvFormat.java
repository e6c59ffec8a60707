package dev.tufa.adapters.files;

import dev.tufa.adapters.files.CsvOptions.DateStyle;
import dev.tufa.execution.storage.MemoryTable;
import dev.tufa.execution.storage.TableDefinition;
import dev.tufa.execution.storage.TableWriter;
import dev.tufa.functions.Types;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.spi.table.TableSnapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.ImmutableIntList;

/** CSV files as a table. The delimiter comes from their first rows, and the header and types from all their rows. */
final class CsvFormat implements FileFormat {
    private static final Pattern NAMES = Pattern.compile(".*\\.(csv|tsv|tab|psv|tbl|txt)(\\.gz)?", Pattern.DOTALL);

    @Override
    public boolean accepts(String fileName) {
        return NAMES.matcher(fileName).matches();
    }

    @Override
    public TableSnapshot read(Request request) throws IOException {
        List<CsvSurvey> surveys = new ArrayList<>();
        for (Path file : request.files()) {
            surveys.add(CsvSurvey.of(file, request));
        }
        surveys.removeIf(survey -> survey.first().isEmpty());
        if (surveys.isEmpty()) {
            throw new TufaException(SqlState.BAD_COPY_FILE_FORMAT, "\"" + request.name() + "\" is empty");
        }
        Shape shape = new Shape(surveys);
        RelDataType rowType = Types.FACTORY.createStructType(
                shape.types().stream().map(Types::nullable).toList(), shape.names());
        TableWriter writer = MemoryTable.empty(
                        new TableDefinition(request.name(), rowType, List.of()), request.memory())
                .writer();
        String dateStyle = shape.dateStyle();
        for (CsvSurvey survey : surveys) {
            CsvOptions options =
                    CsvOptions.parse(Map.of("delimiter", String.valueOf(survey.delimiter()), "datestyle", dateStyle));
            CsvChunk.Mapping mapping = new CsvChunk.Mapping(
                    survey.file(),
                    options,
                    rowType,
                    ImmutableIntList.identity(rowType.getFieldCount()),
                    ZoneOffset.UTC,
                    shape.header ? survey.firstLine() : 0,
                    CsvChunk.Leniency.QUOTED_EMPTY_IS_NULL);
            try (TextBlocks blocks = new TextBlocks(survey.file(), options)) {
                writer.appendAll(mapping.chunks(blocks), request.threads(), request.cancellation());
            }
        }
        return writer.commit();
    }

    /** The columns that the files have in common. */
    private static final class Shape {
        private final List<CsvSurvey> surveys;
        private final CsvSurvey model;
        private final boolean header;
        private final List<ColumnGuess> guesses;

        Shape(List<CsvSurvey> surveys) {
            this.surveys = surveys;
            model = surveys.get(0);
            surveys.forEach(
                    survey -> require(survey.first().size() == model.first().size(), survey));
            List<ColumnGuess> below = guesses(false);
            List<ColumnGuess> all = guesses(true);
            // A first row is data only if it fits in among typed values.
            header = IntStream.range(0, all.size())
                            .noneMatch(i ->
                                    isTyped(all.get(i)) && !model.first().get(i).isEmpty())
                    || IntStream.range(0, all.size()).anyMatch(i -> isTyped(below.get(i)) && !isTyped(all.get(i)));
            guesses = header ? below : all;
            surveys.forEach(survey -> require(!header || names(survey).equals(names(model)), survey));
        }

        private void require(boolean sameColumns, CsvSurvey survey) {
            if (!sameColumns) {
                throw FileErrors.malformed(
                        survey.file(), survey.firstLine(), "the columns differ from those of \"" + model.file() + "\"");
            }
        }

        private List<ColumnGuess> guesses(boolean withFirstRows) {
            List<ColumnGuess> merged = CsvSurvey.guesses(model.first().size());
            for (CsvSurvey survey : surveys) {
                for (int i = 0; withFirstRows && i < merged.size(); i++) {
                    String field = survey.first().get(i);
                    merged.get(i).see(field.toCharArray(), 0, field.length(), survey.firstLine());
                }
                CsvSurvey.merge(merged, survey.rest());
            }
            return merged;
        }

        private boolean isTyped(ColumnGuess guess) {
            return !SqlTypeUtil.isCharacter(guess.type(false));
        }

        List<RelDataType> types() {
            return guesses.stream()
                    .map(guess -> guess.type(model.delimiter() == ';'))
                    .toList();
        }

        List<String> names() {
            return names(model);
        }

        private List<String> names(CsvSurvey survey) {
            List<String> given = IntStream.range(0, survey.first().size())
                    .mapToObj(i -> header && !survey.first().get(i).isBlank()
                            ? survey.first().get(i).strip()
                            : "column" + i)
                    .toList();
            return SqlValidatorUtil.uniquify(given, (name, attempt, size) -> name + "_" + (attempt + 1), true);
        }

        /** The order of day and month that the dates prove; it is never guessed. */
        String dateStyle() {
            List<ColumnGuess> dated = guesses.stream()
                    .filter(guess -> isTyped(guess) && !guess.yearLastDate().isEmpty())
                    .toList();
            Set<DateStyle> possible = EnumSet.of(DateStyle.DMY, DateStyle.MDY);
            dated.forEach(guess -> possible.retainAll(guess.dateStyles()));
            if (dated.isEmpty() || possible.size() == 1) {
                return dated.isEmpty() ? "" : possible.iterator().next().name();
            }
            ColumnGuess example = dated.get(0);
            int column = guesses.indexOf(example);
            CsvSurvey source = surveys.stream()
                    .filter(survey -> survey.rest().get(column).yearLastDate().equals(example.yearLastDate()))
                    .findFirst()
                    .orElse(model);
            throw new TufaException(
                    SqlState.INVALID_DATETIME_FORMAT,
                    "%s: the date \"%s\" may have its day or its month first; load the file with COPY and DATESTYLE"
                            .formatted(
                                    FileErrors.place(source.file(), example.yearLastLine()), example.yearLastDate()));
        }
    }
}

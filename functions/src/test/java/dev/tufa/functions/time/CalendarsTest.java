package dev.tufa.functions.time;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import java.time.LocalDate;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CalendarsTest {
    @Test
    void agreesWithJavaTime() {
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            long day = i % 2 == 0 ? random.nextInt(40_000) - 10_000 : random.nextInt(100_000_000) - 2_400_000;
            int months = random.nextInt(100) - 50;
            LocalDate date = LocalDate.ofEpochDay(day);
            assertThat(Calendars.day(date.getYear(), date.getMonthValue(), date.getDayOfMonth()), is(day));
            assertThat(
                    Calendars.addMonths(day, months), is(date.plusMonths(months).toEpochDay()));
            assertThat(
                    List.of(Calendars.dayOfYear(day), Calendars.isoYear(day), Calendars.isoWeek(day)),
                    is(List.of(
                            date.getDayOfYear(),
                            date.get(IsoFields.WEEK_BASED_YEAR),
                            date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR))));
            assertThat(DateTimeParser.date(DateTimeText.date(day)), is(day));
        }
    }
}

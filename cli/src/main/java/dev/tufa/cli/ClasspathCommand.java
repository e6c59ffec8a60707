package dev.tufa.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

/** Prints the jars that a program needs to open {@code jdbc:tufa:}. */
@Command(
        name = "classpath",
        description = "Print the JDBC driver's classpath on one line.",
        mixinStandardHelpOptions = true)
final class ClasspathCommand implements Callable<Integer> {
    @ParentCommand
    @SuppressWarnings("NullAway.Init")
    Main main;

    @Override
    public Integer call() throws IOException {
        main.console
                .out()
                .append(System.getProperty("java.class.path"))
                .append('\n')
                .flush();
        return 0;
    }
}

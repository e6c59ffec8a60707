<#-- Names, aliases and types. -->

SqlIdentifier SimpleIdentifier() : {}
{
    ( <IDENTIFIER> | <QUOTED_IDENTIFIER> | UnreservedKeyword() ) { return identifier(); }
}

<#-- After AS or a dot, any word is a name. -->
SqlIdentifier Label() : {}
{
    ( SimpleIdentifier() | ReservedKeyword() ) { return identifier(); }
}

SqlIdentifier CompoundIdentifier() : { SqlIdentifier id, part; }
{
    id = SimpleIdentifier()
    (
        <DOT>
        (
            part = Label() { id = id.plus(part.getSimple(), part.getParserPosition()); }
        |   <STAR> { return id.plus("", getPos()); }
        )
    )*
    { return id; }
}

SqlIdentifier AliasOpt() : { SqlIdentifier alias = null; }
{
    [
        LOOKAHEAD({ atAlias() })
        ( <AS> alias = Label() | alias = SimpleIdentifier() )
    ]
    { return alias; }
}

Name Name() : { SqlIdentifier id; }
{
    id = CompoundIdentifier() { return new Name(id, text); }
}

List<Name> Names() : { List<Name> names = new ArrayList<Name>(); Name name; }
{
    name = Name() { names.add(name); }
    ( <COMMA> name = Name() { names.add(name); } )*
    { return names; }
}

List<Name> ColumnNamesOpt() : { List<Name> names = List.of(); }
{
    [ LOOKAHEAD({ atParenthesizedList() }) <LPAREN> names = Names() <RPAREN> ]
    { return names; }
}

RelDataType DataType() : { RelDataType type; }
{
    type = ScalarType()
    [
        <LBRACKET> [ <NUMBER> ] <RBRACKET> { type = Types.array(type); }
    |   <ARRAY> [ <LBRACKET> <NUMBER> <RBRACKET> ] { type = Types.array(type); }
    ]
    { return type; }
}

RelDataType ScalarType() :
{
    Token start = getToken(1);
    String name;
    List<Integer> modifiers = new ArrayList<Integer>();
}
{
    [ LOOKAHEAD(2) <PG_CATALOG> <DOT> ]
    SimpleIdentifier() { name = token.image; }
    [ LOOKAHEAD({ atSecondWordOfType() }) ( <PRECISION> | <VARYING> ) { name += " " + token.image; } ]
    [
        <LPAREN> <NUMBER> { modifiers.add(smallNumber()); }
        ( <COMMA> <NUMBER> { modifiers.add(smallNumber()); } )*
        <RPAREN>
    ]
    [
        LOOKAHEAD(2) <WITH> <TIME> <ZONE> { name += " with time zone"; }
    |   LOOKAHEAD(2) <WITHOUT> <TIME> <ZONE>
    ]
    { return type(name, modifiers, since(start)); }
}

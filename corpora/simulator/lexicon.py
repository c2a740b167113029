"""Words from which fresh dates, names and addresses are built."""


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


WEEKDAYS = _words("Monday Tuesday Wednesday Thursday Friday Saturday Sunday")
SHORT_WEEKDAYS = _words("Mon Tue Tues Weds Thu Thurs Fri Sat Sun")
MONTHS = _words("January February March April May June July August September October November December")
NEAR_DAYS = ("today", "tomorrow", "tmrw", "the day after tomorrow", "this weekend", "next week")
NUMBERS = _words("one two three four five six seven eight nine ten eleven twelve")
LARGE_NUMBERS = _words("fifteen twenty thirty forty fifty sixty ninety hundred thousand dozen half")
TITLES = _words("Mr Mrs Ms Dr Dr. Miss Prof")
FIRST_NAMES = _words("""
    Aaron Abdul Ada Aisha Alex Amara Amir Ana Andre Anna Arjun Bea Ben Bianca Carlos Carmen Chen Chloe Dan
    Dana Dev Diego Edith Elena Eli Emeka Emma Eva Farah Felix Fiona Gabe Grace Greta Gus Hamid Hana Helen Hugo
    Ian Imran Ines Ingrid Ivan Jack Jamal Jess Jo Joan Jorge Jun Kai Karen Kate Keiko Kofi Lars Layla Lena Leo
    Li Liam Lucy Luis Mara Marco Maria Marta Maya Mei Mike Nadia Nina Noah Nora Olga Omar Oscar Paul Pete
    Priya Rachel Raj Ravi Rosa Ruth Sam Sara Sean Sofia Steve Tariq Tess Theo Tom Uma Victor Wei Will Yuki
    Yusuf Zoe
""")
SURNAMES = _words("""
    Abbott Adeyemi Ahmed Alvarez Andersen Baker Banerjee Becker Brennan Brown Campbell Chowdhury Clarke Cohen
    Costa Davies Delgado Doyle Dubois Eriksson Evans Fischer Flores Fraser Gallagher Gomez Gupta Hall Hassan
    Hoffman Huang Ibrahim Ito Jackson Jensen Johnson Kaplan Kaur Khan Kim Kowalczyk Lambert Lee Lopez MacLeod
    Mensah Miller Moreau Murphy Nguyen Nowak O'Neill Okeke Olsen Park Perez Petrov Quinn Reyes Rossi Santos
    Schmidt Shah Silva Singh Suzuki Taylor Thompson Turner Vargas Walsh Wang Watts Weber Wright Young Zhang
""")
STREET_NAMES = _words("""
    Acacia Albert Aspen Bridge Canal Castle Cherry Church College Elm Ferry Forest Franklin Garden Hawthorn
    Highland Jefferson Juniper King Lake Linden Madison Main Market Meadow Oak Queen Ridge Spring Station
    Walnut
""")
STREET_TYPES = _words("Street St Road Rd Avenue Ave Lane Drive Dr Close Way Court Ct Terrace Blvd Place Grove Row")

"""Prints the first record of ours.xlsx as openpyxl reads it, and writes a workbook in each date system."""
from datetime import date, datetime, time

import openpyxl
from openpyxl.utils.datetime import CALENDAR_MAC_1904, CALENDAR_WINDOWS_1900

print("|".join(f"{cell.data_type} {cell.value}" for cell in openpyxl.load_workbook("ours.xlsx").active[2]))

for name, epoch in ("1900", CALENDAR_WINDOWS_1900), ("1904", CALENDAR_MAC_1904):
    book = openpyxl.Workbook()
    book.epoch = epoch
    sheet = book.active
    sheet.append(["Openings"])
    sheet.append([])
    sheet.append(["region", "day", "at", "opens", "n"])
    sheet.append(["north", date(2024, 2, 29), datetime(2024, 2, 29, 23, 59, 59, 500000), time(8, 30), 1])
    sheet.append([None, date(1999, 12, 31), datetime(1999, 12, 31, 0, 0, 1), time(17), 0.1])
    sheet.merge_cells("A1:E1")
    sheet.merge_cells("A4:A5")
    book.save(name + ".xlsx")
